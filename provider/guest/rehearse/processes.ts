import { readdirSync, readFileSync } from 'node:fs';

/** In the environment of all that a rehearsed program starts, which gives away a daemon that left its parent. */
export const MARK_VARIABLE = 'HOSTWARD_REHEARSAL';

export interface ProcessSample {
  pid: number;
  parent: number;
  group: number;
  /** It has a core, or is waiting for one. */
  isRunnable: boolean;
  /** Its own, and that of the children that it has waited for. */
  cpuSeconds: number;
}

const TICKS_PER_SECOND = 100;

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    // It has just ended, or it is another user's.
    return '';
  }
}

function sample(pid: number): ProcessSample | undefined {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group] = fields;
  if (stat === '' || state === 'Z') return undefined;
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    isRunnable: state === 'R',
    cpuSeconds: ticks / TICKS_PER_SECOND,
  };
}

/** Only Linux lists them. */
const allPids = (): number[] =>
  process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Boolean) : [];

/** Finds the processes of one program, whichever group or session they move to. Make it before they start. */
export class ProcessFinder {
  readonly mark = crypto.randomUUID();
  /** Whether each is the program's. A process is judged once, and one that was there before never. */
  private verdicts = new Map<number, boolean | undefined>(allPids().map((pid) => [pid, false]));

  find(group: number): ProcessSample[] {
    const earlier = this.verdicts;
    this.verdicts = new Map();
    return allPids().flatMap((pid) => {
      const found = earlier.get(pid) === false ? undefined : sample(pid);
      const isOurs = found !== undefined && (earlier.get(pid) ?? this.belongs(found, group));
      this.verdicts.set(pid, isOurs);
      return isOurs ? [found] : [];
    });
  }

  /** Undefined while it shows no environment, as in the middle of an exec. */
  private belongs(found: ProcessSample, group: number): boolean | undefined {
    if (found.group === group || this.verdicts.get(found.parent)) return true;
    const environment = readProc(found.pid, 'environ');
    return environment === '' ? undefined : environment.includes(`${MARK_VARIABLE}=${this.mark}`);
  }
}
