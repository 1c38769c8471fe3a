import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { HostwardError, messageOf } from '../../policy/errors';
import { quote } from '../../policy/text';
import { signalGroup, signalProcess, type Exit } from '../process-group';
import { MARK_VARIABLE, ProcessFinder, type ProcessSample } from './processes';

const CHECK_EVERY_MS = 20;
/** A process that waits on a dead disk or mount outlives even SIGKILL. */
const LONGEST_KILL_MS = 2000;

/** One run of the user's command, with all that it starts. */
export class Program {
  private owesSigterm = false;

  private constructor(
    private readonly child: ChildProcess,
    private readonly finder: ProcessFinder,
  ) {}

  /** Its output goes to stderr, which leaves stdout to the rehearsal's result. */
  static async start(
    [file = '', ...args]: readonly string[],
    variables: NodeJS.ProcessEnv,
  ): Promise<Program> {
    const finder = new ProcessFinder();
    const env = { ...process.env, ...variables, [MARK_VARIABLE]: finder.mark };
    try {
      const child = spawn(file, args, { detached: true, env, stdio: ['ignore', 2, 2] });
      await once(child, 'spawn');
      return new Program(child, finder);
    } catch (error) {
      throw new HostwardError(`Cannot start ${quote(file)}: ${messageOf(error)}`);
    }
  }

  processes(): ProcessSample[] {
    return this.finder.find(this.child.pid ?? NaN);
  }

  /** How the command ended, once none of its processes is left. Passes a power-off on to those that remain. */
  private poll(): Exit | undefined {
    const { pid, exitCode: code, signalCode: signal } = this.child;
    const left = this.processes();
    const groupRuns =
      process.platform === 'linux' ? left.some(({ group }) => group === pid) : signalGroup(this.child, 0);
    if (groupRuns || (code === null && signal === null)) return undefined;
    if (left.length === 0) return { code, signal };
    if (this.owesSigterm) for (const straggler of left) signalProcess(straggler.pid, 'SIGTERM');
    this.owesSigterm = false;
    return undefined;
  }

  /** Waits for the command's end, but no longer than `isEnough` says. */
  async waitForExit(isEnough: () => boolean): Promise<Exit | undefined> {
    for (;;) {
      const exit = this.poll();
      if (exit || isEnough()) return exit;
      await sleep(CHECK_EVERY_MS);
    }
  }

  /** Its process group is told first, so that a supervisor can see to the children that it keeps apart. */
  powerOff(): void {
    this.owesSigterm = true;
    signalGroup(this.child, 'SIGTERM');
  }

  async end(withinSeconds: number): Promise<void> {
    const deadline = performance.now() + withinSeconds * 1000;
    if (this.poll()) return;
    this.powerOff();
    await this.waitForExit(() => performance.now() >= deadline);
    await this.kill();
  }

  async kill(): Promise<void> {
    const deadline = performance.now() + LONGEST_KILL_MS;
    while (!this.poll() && performance.now() < deadline) {
      for (const { pid } of this.processes()) signalProcess(pid, 'SIGKILL');
      signalGroup(this.child, 'SIGKILL');
      await sleep(CHECK_EVERY_MS);
    }
  }
}
