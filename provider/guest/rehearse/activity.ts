import type { ProcessSample } from './processes';

const CPU_WINDOW_SECONDS = 0.5;
/** Of one core. Polling and heartbeats stay well below it. */
const BUSY_SHARE = 0.1;
/** A polling loop in shell starts processes all the time, and none of them lasts. */
const LASTING_SECONDS = 2;

const cpuOf = (processes: readonly ProcessSample[]): number =>
  processes.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0);

/** Tells a program that is at work on an event from one that only waits. Times are seconds since it learnt of it. */
export class Activity {
  private readonly residents: Set<number>;
  private readonly firstSeen = new Map<number, number>();
  private window: { start: number; cpuSeconds: number };
  private lastWork = 0;
  private lastSeenAsleep = 0;

  /** `before` are its processes from before the event. */
  constructor(
    before: readonly ProcessSample[],
    private readonly idleSeconds: number,
  ) {
    this.residents = new Set(before.map(({ pid }) => pid));
    this.window = { start: 0, cpuSeconds: cpuOf(before) };
  }

  isIdle(processes: readonly ProcessSample[], now: number): boolean {
    for (const { pid } of processes.filter(({ pid }) => !this.residents.has(pid))) {
      const since = this.firstSeen.get(pid) ?? now;
      this.firstSeen.set(pid, since);
      if (now - since >= Math.min(LASTING_SECONDS, this.idleSeconds / 2)) this.lastWork = now;
    }
    const windowSeconds = Math.min(CPU_WINDOW_SECONDS, this.idleSeconds / 2);
    const span = now - this.window.start;
    if (span >= windowSeconds) {
      const cpuSeconds = cpuOf(processes);
      if (cpuSeconds - this.window.cpuSeconds > BUSY_SHARE * span) this.lastWork = now;
      this.window = { start: now, cpuSeconds };
    }
    // A busy machine may keep the program, or us, from running at all, which is no sign that it has nothing to do.
    if (now - this.lastSeenAsleep > windowSeconds) this.lastWork = now;
    if (processes.some(({ isRunnable }) => isRunnable)) return false;
    this.lastSeenAsleep = now;
    return now - this.lastWork >= this.idleSeconds;
  }
}
