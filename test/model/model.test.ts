import fc from 'fast-check';
import { GCE } from './gce';
import { play } from './play';
import { sequences } from './sequences';
import { YANDEX } from './yandex';

const CLOUDS = [GCE, YANDEX];
const SEQUENCES = Number(process.env.MODEL_SEQUENCES ?? 500);
const FIRST_SEED = Number(process.env.MODEL_SEED ?? 1);
const BATCH = 250;

const batches = Array.from({ length: Math.ceil(SEQUENCES / BATCH) }, (_, index) => FIRST_SEED + index);
const counts = {};
const count = (what) => (counts[what] = (counts[what] ?? 0) + 1);

// Retries back off for up to minutes.
const { setTimeout } = globalThis;
beforeAll(() => {
  globalThis.setTimeout = (callback) => setImmediate(callback);
});
afterAll(() => {
  globalThis.setTimeout = setTimeout;
});

test.each(batches)(`${BATCH} random sequences keep every invariant, from seed %i`, async (seed) => {
  const cloud = CLOUDS[seed % CLOUDS.length];
  const property = fc.asyncProperty(sequences(cloud), (sequence) => play(cloud, sequence, count));
  await fc.assert(
    property.afterEach(() => void count('sequences')),
    { seed, numRuns: BATCH, includeErrorInReport: true },
  );
  if (process.env.MODEL_SEQUENCES)
    process.stderr.write(`seed ${seed}: ${counts.sequences} sequences so far\n`);
});

test('the sequences reach what they are meant to', () => {
  if (process.env.MODEL_SEQUENCES) process.stderr.write(`${JSON.stringify(counts, null, 2)}\n`);
  for (const what of ['runs that wrote', 'runs refused', 'runs killed', 'fleets done in part'])
    expect([what, counts[what] > counts.sequences / 50]).toEqual([what, true]);
});
