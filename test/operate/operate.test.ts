import { clockOf } from '../../provider/operate/clock';
import { drill, planDrill } from '../../provider/operate/drill';
import { findVm } from '../../provider/operate/find-vm';
import { parseTime, planMaintenance } from '../../provider/operate/maintain';
import { hurried, isWrite, json, useWire } from '../cloud/support';

const wire = useWire();
const find = (reference, scopes = {}) => findVm(wire.backend, reference, scopes);
const N2 = { machineType: 'n2-standard-4' };
const V3 = { platformId: 'standard-v3' };
const spot = (instanceTerminationAction) => ({
  ...N2,
  scheduling: { provisioningModel: 'SPOT', instanceTerminationAction },
});

async function added(spec) {
  return find(await wire.cloud.addVm({ name: 'vm', ...spec }));
}

describe('a VM is found', () => {
  test('by its id, its link or its name', async () => {
    const [web, db] = await wire.cloud.addVms(
      { name: 'web', ...N2 },
      { name: 'db', ...V3 },
      { name: 'web-2', ...N2 },
    );
    const both = { project: 'demo', folder: 'demo' };
    const found = await Promise.all([
      find(` https://www.googleapis.com/compute/v1/${web} `),
      find('web'),
      find('web', both),
      find(db),
      find(db, { folder: 'demo' }),
      find('db', both),
    ]);
    expect(found.map(({ vm }) => vm.id)).toEqual([web, web, web, db, db, db]);
  });

  test('only if its name is unique, and in the project or folder given', async () => {
    const ids = await wire.cloud.addVms(
      { name: 'web', ...N2 },
      { name: 'web', ...N2, zone: 'us-east1-b' },
      { name: 'web', ...V3 },
    );
    await expect(find('web', { project: 'demo' })).rejects.toThrow(
      `Give the id of one: ${ids[0]}, ${ids[1]}.`,
    );
    await expect(find('web')).rejects.toThrow(ids[2]);
    await expect(find('web', { project: 'other' })).rejects.toThrow(/There is no VM "web"/);
    await expect(find('web" OR name = "x', { folder: 'demo' })).rejects.toThrow(/There is no VM/);
  });
});

describe('a drill', () => {
  const run = (target) => drill(target, clockOf(wire.backend), () => undefined);

  test.each([
    [N2, 'migrate', 'running'],
    [{ ...N2, onHostMaintenance: 'TERMINATE' }, 'restart', 'running'],
    [{ ...N2, onHostMaintenance: 'TERMINATE', automaticRestart: false }, 'stop', 'stopped'],
    [{ machineType: 'z3-highmem-88-highlssd' }, 'restart', 'running'],
    [spot('STOP'), 'stop', 'stopped'],
    [spot('DELETE'), 'delete', undefined],
    [{ ...V3, maintenancePolicy: 'MIGRATE', maintenanceGracePeriod: 60 }, 'migrate', 'running'],
    [{ ...V3, maintenancePolicy: 'RESTART' }, 'restart', 'running'],
    [
      { platformId: 'gpu-standard-v3', maintenancePolicy: 'RESTART', maintenanceGracePeriod: '1h' },
      'restart',
      'running',
    ],
    [{ ...V3, maintenancePolicy: 'RESTART', schedulingPolicy: { preemptible: true } }, 'stop', 'stopped'],
  ])('of %j sees it %s, and ends with the event', async (spec, observed, phase) => {
    const target = await added(spec);
    const inferred = observed === 'migrate' && 'platformId' in spec;
    expect(await run(target)).toMatchObject({ observed, inferred, passed: true });
    expect((await wire.cloud.vms())[0]?.phase).toBe(phase);
  });

  test('does not take an earlier event for its own, and gives up on one that never comes', async () => {
    const target = await added(N2);
    await run(target);
    wire.intercept = (request) => (isWrite(request) ? json({ name: 'op', status: 'DONE' }) : undefined);
    expect(await run(target)).toMatchObject({
      observed: 'unknown',
      passed: false,
      seconds: 16 * 60,
      steps: [],
    });
  });

  test('fails for a VM that should restart and stays down', async () => {
    const target = await added({ ...N2, onHostMaintenance: 'TERMINATE' });
    wire.intercept = async (request) => {
      if (isWrite(request)) await wire.cloud.change('vm', { automaticRestart: false });
    };
    expect(await run(target)).toMatchObject({ expected: 'restart', observed: 'stop', passed: false });
  });

  test('disrupts the VM once, whatever requests fail', async () => {
    const target = await added({ ...N2, onHostMaintenance: 'TERMINATE' });
    await wire.cloud.setFaults({ dropRate: 0.4, rateLimitRate: 0.1 });
    expect(await hurried(() => run(target))).toMatchObject({ passed: true });
    expect((await wire.cloud.timeline('vm')).filter(({ kind }) => kind === 'terminated')).toHaveLength(1);
  });

  test('is not begun by an account that could not follow it', async () => {
    const target = await added(N2);
    await wire.cloud.deny('compute.zoneOperations.list');
    await expect(run(target)).rejects.toThrow(/needs compute.zoneOperations.list/);
    expect(await wire.cloud.writes()).toEqual([]);
  });

  test.each([
    [{ machineType: 'h4d-standard-192' }, /cannot simulate maintenance/],
    [V3, /has no maintenance policy/],
  ])('of %j is refused before any question', async (spec, message) => {
    const target = await added(spec);
    expect(() => planDrill(target)).toThrow(message);
    await wire.cloud.stop('vm');
    const stopped = await find('vm');
    expect(() => planDrill(stopped)).toThrow(/needs a running VM/);
  });
});

describe('maintenance', () => {
  const GPU = { platformId: 'gpu-standard-v3' };

  test.each([
    [N2, undefined, /has no maintenance pending/],
    [{ machineType: 'c3-standard-4' }, undefined, /PENDING, from 2030-01-08.* does not let it be moved/],
    [{ machineType: 'c3-standard-4-lssd' }, '2030-01-02T00:00Z', /not at a time that you choose/],
    [GPU, '2029-12-31T00:00Z', /must start after 2030-01-01/],
    [GPU, '2030-02-01T00:00Z', /no later than 2030-01-11/],
  ])('of %j at %s is refused before any question', async (spec, at, message) => {
    await wire.cloud.fire((await added(spec)).vm.id, 'scheduled-maintenance');
    await expect(
      planMaintenance(await find('vm'), clockOf(wire.backend), at && parseTime(at)),
    ).rejects.toThrow(message);
  });

  test.each(['2030-01-02T03:00:00Z', '2030-01-02t03:00z', ' 2030-01-02 06:00+03:00 '])(
    'can be at %j',
    (text) => expect(parseTime(text)).toBe(Date.UTC(2030, 0, 2, 3)),
  );

  test.each(['2030-01-02T03:00', '2030-01-02', '2030-02-30T03:00Z', 'tomorrow', ''])(
    'cannot be at %j',
    (text) => expect(() => parseTime(text)).toThrow(/is not a time with a zone/),
  );
});
