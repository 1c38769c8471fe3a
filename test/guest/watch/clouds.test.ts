import { NOTHING_PENDING } from '../../../provider/simulator/metadata/nothing-pending';
import { serveMetadata } from '../../../provider/simulator/metadata/server';
import { startCloud } from '../../../sdk/testing';
import { watchMaintenance } from '../../../sdk/watch';
import { afterThisTest, until } from '../support';

async function watchInside(vm, options = {}) {
  const cloud = await startCloud();
  const service = await serveMetadata(cloud, await cloud.addVm({ name: 'vm', ...vm }), options);
  const [reports, stop] = [[], new AbortController()];
  const done = watchMaintenance({
    metadataHost: service.host,
    signal: stop.signal,
    onReport: (report) => reports.push(report),
  });
  afterThisTest(() => {
    stop.abort();
    return done.then(service.close);
  });
  await until(() => reports.length >= 3);
  const kinds = () => reports.flatMap(({ event }) => event?.kind ?? []);
  return { cloud, reports, sees: (...expected) => until(() => kinds().join() === expected.join()) };
}

const yandex = (maintenancePolicy) => ({
  platformId: 'standard-v3',
  maintenancePolicy,
  maintenanceGracePeriod: 60,
});

test.each([
  ['migrate', { machineType: 'n2-standard-4' }],
  ['terminate', { machineType: 'a2-highgpu-1g' }],
  ['migrate', yandex('MIGRATE')],
  ['terminate', yandex('RESTART')],
])('sees %s and its all-clear on %j', async (kind, vm) => {
  const { cloud, sees } = await watchInside(vm);
  await cloud.fire('vm', 'maintenance');
  await sees(kind);
  await cloud.advance('2h');
  await sees(kind, 'clear');
});

test.each(Object.keys(NOTHING_PENDING))('takes the form %s for nothing upcoming', async (nothingPending) => {
  const { reports } = await watchInside({ machineType: 'c3-standard-4' }, { nothingPending });
  expect(reports.filter(({ type }) => !type.startsWith('key-'))).toEqual([]);
});

test('sees an announcement where the service gave 503 before it', async () => {
  const { cloud, reports, sees } = await watchInside(
    { machineType: 'c3-standard-4' },
    { nothingPending: 'error-503' },
  );
  await cloud.fire('vm', 'scheduled-maintenance');
  await sees('upcoming');
  expect(reports.at(-1).event.upcoming).toMatchObject({
    status: 'PENDING',
    windowStart: '2030-01-08T00:00:00.000Z',
  });
});
