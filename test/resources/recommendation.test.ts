import { CAMEL_CASE } from '../../provider/policy/dialect';
import { DATA_SOURCES } from '../../provider/resources/data-sources';

const read = (config) => DATA_SOURCES.find(({ cloud }) => cloud === 'gce').read(config, CAMEL_CASE);

test("a recommendation's state is its arguments and its answer", () => {
  const config = { machineType: 'a2-highgpu-1g', prefer: 'migrate' };
  expect(read(config).state).toEqual({
    ...config,
    settings: { scheduling: expect.objectContaining({ onHostMaintenance: 'TERMINATE' }) },
    outcome: expect.objectContaining({ summary: expect.stringContaining('it restarts') }),
    unmet: 'a2-highgpu-1g has a GPU and cannot live-migrate.',
  });
});

test('a recommendation that is refused has no answer', () => {
  const config = { machineType: 'n2-standard-4', hostErrorTimeout: 100 };
  expect(read(config)).toEqual({ findings: [expect.objectContaining({ severity: 'error' })], state: config });
});
