import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { HostwardError } from '../../policy/errors';
import type { Reply } from '../../simulator/api/call';
import type { SimulatorControl } from '../../simulator/control/client';
import type { VmView } from '../../simulator/control/contract';
import { isPoweredOn, serveMetadata } from '../../simulator/metadata/server';
import { FAILURES_VARIABLE, firstHookFailure } from '../hook-failures';
import { describeExit, type Exit } from '../process-group';
import type { KeyName } from '../watch/events';
import { Activity } from './activity';
import { Program } from './program';
import { keysRead, tellsOfNotice } from './reads';
import type { Moment, RehearsedEvent } from './result';
import { Stage, stopwatch } from './stage';
import { spellSeconds, type Ending, type Observations } from './verdict';

const SECONDS = {
  /** After its first read, for the rest of a program's start-up. */
  settle: 0.25,
  idle: 10,
  /** With no time after SIGTERM, a wrong guess that it is idle would be what kills it. */
  idleBeforeHardStop: 60,
  /** After an announcement, an all-clear or a restart, none of which sets a deadline. */
  briefIdle: 1,
  /** The longest pause expected of a program that polls. */
  pollingGap: 60,
  /** For a program that only waits to be told to exit. */
  leeway: 1,
};

export interface Plan {
  command: readonly string[];
  event: RehearsedEvent;
  warmUpSeconds: number;
  idleSeconds?: number;
  maxWaitSeconds: number;
  /** Shortens the cloud's allowance. */
  shutdownSeconds?: number;
  signal: AbortSignal;
  onMoment: (moment: Moment) => void;
}

/** Does to a real program what the simulator does to its VM. */
export class Rehearsal {
  private readonly stage: Stage;
  private readonly asked = new Set<KeyName>();
  private readonly seen: Observations;
  private program: Program | undefined;
  private variables: Record<string, string> = {};

  constructor(
    private readonly control: SimulatorControl,
    vm: VmView,
    private readonly plan: Plan,
  ) {
    this.stage = new Stage(control, vm, plan.onMoment);
    const noticeSeconds = this.isMaintenance ? vm.outcome.maintenance.noticeSeconds : 0;
    this.seen = { noticeSeconds, ending: { how: 'ran-on' } };
  }

  async run(): Promise<Observations> {
    // What a watcher remembers must last over the restart, and not into the next rehearsal.
    const stateDirectory = mkdtempSync(path.join(tmpdir(), 'hostward-rehearsal-'));
    const failuresFile = path.join(stateDirectory, 'hook-failures');
    const onRead = this.onRead.bind(this);
    const service = await serveMetadata(this.control, this.stage.vm.id, { onRead });
    this.variables = {
      ...service.variables,
      HOSTWARD_STATE_DIRECTORY: stateDirectory,
      [FAILURES_VARIABLE]: failuresFile,
    };
    try {
      const exit = await this.boot(this.plan.warmUpSeconds);
      if (exit)
        throw new HostwardError(
          `The program ${describeExit(exit)} before the event. Give one that keeps running.`,
        );
      await this.playEvent();
      return { ...this.seen, hookFailure: firstHookFailure(failuresFile) };
    } finally {
      const { ending } = this.seen;
      await this.program?.end('seconds' in ending ? ending.seconds + SECONDS.leeway : SECONDS.leeway);
      await service.close();
      rmSync(stateDirectory, { recursive: true, force: true });
    }
  }

  private get isMaintenance(): boolean {
    return this.plan.event.endsWith('maintenance');
  }

  private onRead(url: URL, answer?: Reply): void {
    for (const key of keysRead(url)) this.asked.add(key);
    if (!answer || !tellsOfNotice(url, answer) || this.seen.sawNoticeAfterSeconds !== undefined) return;
    this.seen.sawNoticeAfterSeconds = this.stage.sinceJump();
    this.stage.say('program', 'Read the notice.');
  }

  private async playEvent(): Promise<void> {
    const { stage } = this;
    let wasOff = false;
    await stage.fire(this.plan.event);
    for (;;) {
      if (stage.vm.phase === 'running' && stage.vm.upcoming !== undefined) await this.giveMoment();
      if (stage.vm.phase === 'notice') await this.giveNotice();
      if (stage.vm.phase === 'stopping') await this.powerOffSoftly();
      if (!isPoweredOn(stage.vm)) {
        wasOff = true;
        await this.cutPower();
      }
      if (stage.vm.nextChange === undefined) break;
      await stage.endStep();
    }
    if (!isPoweredOn(stage.vm)) return;
    await (wasOff ? this.restart() : this.giveMoment());
  }

  /** Starts the program, and waits until it watches for a notice. Resolves to its exit if it ends before. */
  private async boot(warmUpSeconds: number): Promise<Exit | undefined> {
    this.asked.clear();
    this.program = await Program.start(this.plan.command, this.variables);
    const exit = await this.wait(warmUpSeconds, () => this.asked.size > 0);
    return exit ?? this.wait(SECONDS.settle);
  }

  private async restart(): Promise<void> {
    this.stage.say('program', 'Starts again.');
    const exit =
      (await this.boot(this.asked.size > 0 ? this.plan.warmUpSeconds : 0)) ??
      (await this.waitUntilIdle(SECONDS.briefIdle, this.plan.warmUpSeconds));
    if (exit) this.stage.say('program', `It ${describeExit(exit)}.`);
    this.seen.restart = { exit };
  }

  /** Lets a program that watches react to news that sets it no deadline. */
  private async giveMoment(): Promise<void> {
    if (this.asked.size === 0) return;
    const elapsed = stopwatch();
    const exit = await this.waitUntilIdle(SECONDS.briefIdle, this.plan.warmUpSeconds);
    if (exit) this.exited({ how: 'exited', exit, on: 'notice', seconds: elapsed(), secondsLeft: null });
  }

  private async giveNotice(): Promise<void> {
    const { stage, seen, plan } = this;
    const { action, shutdownSeconds } = stage.vm.outcome.maintenance;
    const stops = action !== 'migrate';
    const idleSeconds =
      plan.idleSeconds ?? (stops && shutdownSeconds === 0 ? SECONDS.idleBeforeHardStop : SECONDS.idle);
    const realSecondsLeft = (): number =>
      Math.min(stage.stepSeconds, plan.maxWaitSeconds) - stage.sinceJump();
    const hasSeen = (): boolean => seen.sawNoticeAfterSeconds !== undefined;

    const activity = new Activity(this.program?.processes() ?? [], idleSeconds);
    const patience = this.asked.has('maintenance-event') ? Math.max(idleSeconds, SECONDS.pollingGap) : 0;
    let exit = await this.wait(Math.min(patience, realSecondsLeft()), hasSeen);
    if (!exit && hasSeen()) exit = await this.waitUntilIdle(idleSeconds, realSecondsLeft(), activity);

    const seconds = stage.sinceJump();
    const restSeconds = Math.max(0, stage.stepSeconds - seconds);
    if (exit) {
      const secondsLeft = stops ? restSeconds + this.allowanceSeconds(shutdownSeconds) : null;
      this.exited({ how: 'exited', exit, on: 'notice', seconds, secondsLeft });
    } else if (this.program && hasSeen() && stops && restSeconds > 0) {
      seen.hurried = realSecondsLeft() > 0 ? 'idle' : 'busy';
    }
    if (restSeconds > 0)
      stage.say('rehearsal', `Skips the remaining ${spellSeconds(restSeconds)} of notice.`);
  }

  private async powerOffSoftly(): Promise<void> {
    const allowedSeconds = this.allowanceSeconds(this.stage.stepSeconds);
    const { exit, seconds } = await this.sendSigterm(allowedSeconds);
    if (exit) {
      this.exited({
        how: 'exited',
        exit,
        on: 'SIGTERM',
        seconds,
        secondsLeft: Math.max(0, allowedSeconds - seconds),
      });
    } else await this.kill({ how: 'killed', allowedSeconds });
    await this.stage.shutDown();
  }

  private async cutPower(): Promise<void> {
    if (!this.isMaintenance) return this.kill({ how: 'host-failed' });
    const { exit, seconds } = await this.sendSigterm(SECONDS.leeway);
    if (exit) this.exited({ how: 'exited-late', exit, seconds });
    else await this.kill({ how: 'killed', allowedSeconds: 0 });
  }

  private allowanceSeconds(cloudSeconds: number): number {
    return Math.min(cloudSeconds, this.plan.shutdownSeconds ?? Infinity);
  }

  private async sendSigterm(allowedSeconds: number): Promise<{ exit?: Exit; seconds: number }> {
    if (this.program)
      this.stage.say(
        'rehearsal',
        `Sends SIGTERM, and waits up to ${spellSeconds(allowedSeconds)} of real time.`,
      );
    const elapsed = stopwatch();
    this.program?.powerOff();
    return { exit: await this.wait(allowedSeconds), seconds: elapsed() };
  }

  private exited(ending: Extract<Ending, { exit: Exit }>): void {
    this.stage.say('program', `It ${describeExit(ending.exit)}.`);
    this.seen.ending = ending;
    this.program = undefined;
  }

  private async kill(ending: Ending): Promise<void> {
    if (!this.program) return;
    this.stage.say('rehearsal', 'Sends SIGKILL.');
    await this.program.kill();
    this.seen.ending = ending;
    this.program = undefined;
  }

  private waitUntilIdle(
    idleSeconds: number,
    limitSeconds: number,
    activity = new Activity(this.program?.processes() ?? [], idleSeconds),
  ): Promise<Exit | undefined> {
    const elapsed = stopwatch();
    return this.wait(limitSeconds, () => activity.isIdle(this.program?.processes() ?? [], elapsed()));
  }

  /** Real time, which ends early if the program does. With no program, none passes. */
  private async wait(limitSeconds: number, isEnough = (): boolean => false): Promise<Exit | undefined> {
    const elapsed = stopwatch();
    return this.program?.waitForExit(() => {
      this.plan.signal.throwIfAborted();
      return isEnough() || elapsed() >= limitSeconds;
    });
  }
}
