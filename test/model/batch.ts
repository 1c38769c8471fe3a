import fc from 'fast-check';
import { GCE } from './gce';
import { play } from './play';
import { sequences } from './sequences';
import { YANDEX } from './yandex';

export const SEQUENCES_PER_SEED = 250;

/** Plays the sequences of one seed, and adds to `counts` what they did. Rejects with the shortest that fails. */
export async function playBatch(seed, counts) {
  const cloud = seed % 2 === 0 ? GCE : YANDEX;
  const count = (what) => void (counts[what] = (counts[what] ?? 0) + 1);
  const property = fc.asyncProperty(sequences(cloud), (sequence) => play(cloud, sequence, count));

  // Retries back off for up to minutes.
  const { setTimeout } = globalThis;
  globalThis.setTimeout = (callback) => setImmediate(callback);
  try {
    await fc.assert(
      property.afterEach(() => count('sequences')),
      { seed, numRuns: SEQUENCES_PER_SEED, includeErrorInReport: true },
    );
  } finally {
    globalThis.setTimeout = setTimeout;
  }
}
