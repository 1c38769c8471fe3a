import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../policy/errors';
import type { Reporter } from './events';
import type { Key, Reading } from './keys';
import type { MetadataClient } from './metadata';

/** The least time from the start of one read to the start of the next. */
const PACE_MS = {
  afterChange: 10,
  /** All that a server without long polls, or a failing one, delays a notice by. */
  usual: 500,
  missingKey: 60_000,
};

/** Reads one key again and again, whatever the service does. */
export class KeyFollower {
  private etag: string | undefined;
  private value: string | undefined;
  private condition: 'key-readable' | 'key-missing' | undefined;
  private hasExisted = false;
  private failuresInARow = 0;
  private missesInARow = 0;

  constructor(
    private readonly key: Key,
    private readonly client: MetadataClient,
    private readonly onChange: (reading: Reading) => void,
    private readonly report: Reporter,
  ) {}

  async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const started = performance.now();
      const paceMs = await this.readOnce().catch((error: unknown) => this.fail(error, signal));
      const restMs = paceMs - (performance.now() - started);
      if (restMs > 0) await sleep(restMs, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Reads the key as it is now. Nobody is left to act on a failure. */
  async lookOnceMore(): Promise<void> {
    this.etag = undefined;
    if (this.hasExisted || this.condition !== 'key-missing') await this.readOnce().catch(() => undefined);
  }

  private async readOnce(): Promise<number> {
    const reply = await this.client.read(this.key.path, this.etag);
    this.etag = reply.status === 200 ? reply.etag : undefined;
    if (reply.status === 404) {
      // Only this key may say "nothing pending" by being absent. For the others that would be a false all-clear.
      if (this.key.name === 'upcoming-maintenance') this.accept(this.key.read(reply));
      this.enter('key-missing');
      // A key that was there a moment ago is likely to be back in a moment.
      const backOffMs = PACE_MS.usual * 2 ** this.missesInARow++;
      return this.hasExisted ? Math.min(backOffMs, PACE_MS.missingKey) : PACE_MS.missingKey;
    }
    const reading = this.key.read(reply);
    this.hasExisted = true;
    this.missesInARow = 0;
    this.enter('key-readable');
    return this.accept(reading) ? PACE_MS.afterChange : PACE_MS.usual;
  }

  /** Whether the value is new. */
  private accept(reading: Reading): boolean {
    if (reading.value === this.value) return false;
    this.value = reading.value;
    this.onChange(reading);
    return true;
  }

  private enter(condition: 'key-readable' | 'key-missing'): void {
    this.failuresInARow = 0;
    if (condition !== this.condition) this.report({ type: condition, key: this.key.name });
    this.condition = condition;
  }

  private fail(error: unknown, signal: AbortSignal): number {
    if (signal.aborted) return 0;
    this.etag = undefined;
    this.condition = undefined;
    const inARow = ++this.failuresInARow;
    this.report({ type: 'read-failed', key: this.key.name, error: messageOf(error), inARow });
    return PACE_MS.usual;
  }
}
