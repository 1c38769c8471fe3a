import { once } from 'node:events';
import { HOUR, MINUTE } from '../../policy/duration';
import { messageOf } from '../../policy/errors';
import type { EventKind, Hook, HookResult, MaintenanceEvent, Reporter } from './events';

/** A checkpoint may need all of the longest notice that either cloud gives. */
const defaultLimitSeconds = (kind: EventKind): number => (kind === 'terminate' ? HOUR : 5 * MINUTE);

/** A service that flaps must not fill the VM with hooks. */
const MOST_AT_ONCE = 16;

/** Runs hooks side by side, each within its time limit, and never throws. */
export class HookRunner {
  private readonly running = new Map<AbortController, Promise<HookResult>>();

  constructor(
    private readonly hooks: Partial<Record<EventKind, Hook>>,
    private readonly limitSeconds: number | undefined,
    private readonly report: Reporter,
  ) {}

  /** Calls the event's hook before it returns. */
  async run(event: MaintenanceEvent): Promise<HookResult> {
    const hook = this.hooks[event.kind];
    if (!hook) return 'ok';
    const controller = new AbortController();
    const ended = this.supervise(hook, event, controller).finally(() => this.running.delete(controller));
    this.running.set(controller, ended);
    return ended;
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running.values());
  }

  /** Gives running hooks some time to finish, then aborts them. */
  async stop(withinSeconds: number): Promise<void> {
    const timer = setTimeout(() => {
      for (const controller of this.running.keys()) controller.abort(new Error('the watcher is stopping'));
    }, withinSeconds * 1000);
    await this.idle();
    clearTimeout(timer);
  }

  private async supervise(
    hook: Hook,
    event: MaintenanceEvent,
    controller: AbortController,
  ): Promise<HookResult> {
    const { signal } = controller;
    const started = performance.now();
    const limitSeconds = this.limitSeconds ?? defaultLimitSeconds(event.kind);
    const timeout = new Error(`still running after ${limitSeconds}s`);
    const timer = setTimeout(() => controller.abort(timeout), limitSeconds * 1000);
    let ending: { result: HookResult; error?: string } = { result: 'ok' };
    try {
      if (this.running.size >= MOST_AT_ONCE) throw new Error(`${MOST_AT_ONCE} hooks are still running`);
      await Promise.race([hook(event, signal), once(signal, 'abort')]);
    } catch (error) {
      ending = { result: 'failed', error: messageOf(error) };
    }
    clearTimeout(timer);
    if (signal.aborted) {
      ending = {
        result: signal.reason === timeout ? 'timed-out' : 'stopped',
        error: messageOf(signal.reason),
      };
    }
    const seconds = Math.round(performance.now() - started) / 1000;
    this.report({ type: 'hook-ended', kind: event.kind, seconds, ...ending });
    return ending.result;
  }
}
