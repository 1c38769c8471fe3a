import { playBatch, SEQUENCES_PER_SEED } from './batch';

test.each([
  ['Yandex Cloud', 1],
  ['Compute Engine', 2],
])(`${SEQUENCES_PER_SEED} random sequences keep every invariant on %s`, async (_, seed) => {
  const counts = {};
  await playBatch(seed, counts);

  const hardCases = ['runs that wrote', 'runs refused', 'runs killed', 'fleets done in part'];
  expect(hardCases.filter((what) => counts[what] >= 5)).toEqual(hardCases);
});
