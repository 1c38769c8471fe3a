import { chance } from '../world/chance';
import type { WorldState } from '../world/records';

type Fault = 'rate-limit' | 'unavailable' | 'drop-before' | 'drop-after';

/** What `send` rejects with in place of a reply. */
export class DroppedConnection extends Error {
  readonly code = 'ECONNRESET';
  constructor() {
    super('the simulator dropped the connection');
  }
}

/** Picks each request's fault by the seed, its path and how often that was asked for: never by its turn among others. */
export class FaultDice {
  private readonly attempts = new Map<string, number>();

  roll({ seed, faults }: WorldState, request: string): Fault | undefined {
    const { rateLimitRate = 0, serverErrorRate = 0, dropRate = 0 } = faults;
    if (rateLimitRate + serverErrorRate + dropRate === 0) return undefined;
    const attempt = (this.attempts.get(request) ?? 0) + 1;
    this.attempts.set(request, attempt);
    const shares: [Fault, number][] = [
      ['rate-limit', rateLimitRate],
      ['unavailable', serverErrorRate],
      ['drop-before', dropRate / 2],
      ['drop-after', dropRate / 2],
    ];
    let rest = chance(seed, `${request} ${attempt}`);
    return shares.find(([, share]) => (rest -= share) < 0)?.[0];
  }
}
