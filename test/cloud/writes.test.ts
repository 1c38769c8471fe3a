import { CLOUDS, isWrite, json, useWire } from './support';

const wire = useWire();
const isRead = ({ method }) => method === 'GET';

describe('a write to Compute Engine', () => {
  test('sends the whole Scheduling, with members that hostward does not know', async () => {
    const id = await wire.cloud.addVm({ name: 'web', machineType: 'n2-standard-4', hostErrorTimeout: 120 });
    const { scheduling } = await wire.cloud.read(id);
    let held = { ...scheduling, futureSetting: { depth: [1, 2] } };
    wire.intercept = async (request) => {
      if (isRead(request)) return json({ ...(await wire.cloud.read(id)), scheduling: held });
      held = JSON.parse(request.body);
      return json({ name: 'operation-1', status: 'DONE' });
    };
    await wire.backend.gce.setPolicy(id, () => ({ automaticRestart: false }));
    expect(held).toEqual({
      ...scheduling,
      hostErrorTimeoutSeconds: 120,
      automaticRestart: false,
      futureSetting: { depth: [1, 2] },
    });
  });

  test('clears a timeout with null, and leaves out one that was never set', async () => {
    const id = await wire.cloud.addVm({ name: 'web', machineType: 'n2-standard-4', hostErrorTimeout: 120 });
    await wire.backend.gce.setPolicy(id, () => ({ hostErrorTimeout: 'default' }));
    await wire.backend.gce.setPolicy(id, () => ({ automaticRestart: false }));
    expect(wire.bodiesWritten().map((body) => body.hostErrorTimeoutSeconds)).toEqual([null, undefined]);
    expect((await wire.cloud.read(id)).scheduling).not.toHaveProperty('hostErrorTimeoutSeconds');
  });

  test('fails if the read-back shows that another setting moved', async () => {
    const id = await wire.cloud.addVm({ name: 'web', machineType: 'n2-standard-4' });
    wire.rewrite(isRead, (vm) => ({
      ...vm,
      scheduling: { ...vm.scheduling, availabilityDomain: wire.sent.length },
    }));
    await expect(wire.backend.gce.setPolicy(id, () => ({ automaticRestart: false }))).rejects.toThrow(
      /read back differently: availabilityDomain is 3, not 1/,
    );
  });
});

describe('a write to Yandex Cloud', () => {
  const restarting = { platformId: 'standard-v3', maintenancePolicy: 'RESTART', maintenanceGracePeriod: 30 };

  test.each([
    [{ maintenanceGracePeriod: 60 }, { updateMask: 'maintenanceGracePeriod', maintenanceGracePeriod: '60s' }],
    [{ maintenanceGracePeriod: 0 }, { updateMask: 'maintenanceGracePeriod' }],
    [
      { maintenancePolicy: 'MIGRATE', maintenanceGracePeriod: 30 },
      { updateMask: 'maintenancePolicy', maintenancePolicy: 'MIGRATE' },
    ],
    [
      { maintenancePolicy: 'MAINTENANCE_POLICY_UNSPECIFIED', maintenanceGracePeriod: 0 },
      { updateMask: 'maintenancePolicy,maintenanceGracePeriod' },
    ],
  ])('masks just what %j changes', async (wanted, body) => {
    const kept = { labels: { tier: 'db' }, metadata: { 'user-data': 'x' } };
    const id = await wire.cloud.addVm({ name: 'db', ...restarting, ...kept });
    const { vm } = await wire.backend.yandex.setPolicy(id, () => wanted);
    expect(wire.bodiesWritten()).toEqual([body]);
    expect(vm.policy).toMatchObject(wanted);
    expect(await wire.cloud.read(id)).toMatchObject(kept);
  });

  test('follows an operation that has an error until it is done', async () => {
    const id = await wire.cloud.addVm({ name: 'db', ...restarting });
    const error = { code: 13, message: 'Rolled back' };
    const states = [{}, { error }, { error }, { error, done: true }];
    wire.intercept = (request) =>
      isWrite(request) || request.url.includes('/operations/')
        ? json({ id: 'op', ...states.shift() })
        : undefined;
    await expect(wire.backend.yandex.setPolicy(id, () => ({ maintenanceGracePeriod: 5 }))).rejects.toThrow(
      `Could not update VM ${id}: the operation failed: Rolled back`,
    );
    expect(states).toEqual([]);
  });

  test('keeps to 15 operations at once, and reads each VM only when its turn comes', async () => {
    const ids = await wire.cloud.addVms({ name: 'db', count: 50, ...restarting });
    await wire.cloud.setFaults({ operationMs: 20 });
    const running = new Set();
    let most = 0;
    wire.rewrite(
      (request) => isWrite(request) || request.url.includes('/operations/'),
      (operation) => {
        running[operation.done ? 'delete' : 'add'](operation.id);
        most = Math.max(most, running.size);
        return operation;
      },
    );
    await Promise.all(
      ids.map((id) => wire.backend.yandex.setPolicy(id, () => ({ maintenanceGracePeriod: 5 }))),
    );
    expect(most).toBe(15);
    expect((await wire.cloud.writes()).map(({ status }) => status)).toEqual(ids.map(() => 200));
    expect(wire.sent.findIndex(isWrite)).toBeLessThanOrEqual(15);
  });
});

describe.each(CLOUDS)('a write to $name', ({ name, machine, change }) => {
  let id;
  beforeEach(async () => (id = await wire.cloud.addVm({ name: 'web', ...machine })));
  const write = () => wire.backend[name].setPolicy(id, () => change);

  test('waits for a slow operation, and is not sent a second time', async () => {
    await wire.cloud.setFaults({ operationMs: 40 });
    expect(await write()).toMatchObject({ sent: true, vm: { policy: change } });
    expect(await write()).toMatchObject({ sent: false, vm: { policy: change } });
    expect(await wire.cloud.writes()).toHaveLength(1);
  });

  test.each([0, 10])(
    'fails, once, if its operation is done after %i ms but has failed',
    async (operationMs) => {
      await wire.cloud.setFaults({ failedOperationRate: 1, operationMs });
      await expect(write()).rejects.toThrow(new RegExp(`${id}: the operation failed: Internal error`));
      expect(await wire.cloud.writes()).toHaveLength(1);
    },
  );

  test('fails if it reports success and has no effect', async () => {
    wire.intercept = (request) =>
      isWrite(request) ? json({ id: 'op', name: 'op', status: 'DONE', done: true }) : undefined;
    await expect(write()).rejects.toThrow(/was written, but read back differently/);
  });

  test('names the permission that it lacks', async () => {
    await wire.cloud.deny('writes');
    await expect(write()).rejects.toThrow(
      /needs (compute.instances.setScheduling|the role compute.editor)\./,
    );
  });

  test('finds no VM if that is deleted between the read and the write', async () => {
    wire.intercept = (request) => (isWrite(request) ? wire.cloud.delete(id) : undefined);
    expect(await write()).toBeUndefined();
  });
});
