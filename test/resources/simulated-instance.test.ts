import { UNKNOWN } from '../../provider/policy/unknown';
import { GCE, YANDEX } from '../e2e/lifecycle/clouds';
import { describeModes, N2, said, useCloud } from './support';

const gce = (args = {}) => ({ vm: GCE.vm({ name: 'web', ...N2, ...args }) });
const yandex = (args = {}) => ({ vm: YANDEX.vm({ name: 'web', ...YANDEX.plain, ...args }) });
const N1 = { machineType: 'n1-standard-8', onHostMaintenance: 'TERMINATE' };

const EVERY_OPTION = [
  [
    gce({
      ...N1,
      gpus: 2,
      localSsds: 1,
      localSsdRecoveryTimeout: '5h',
      minCpuPlatform: 'Intel Skylake',
      spot: true,
    }),
    {
      guestAccelerators: [
        { acceleratorType: expect.stringMatching(/nvidia-tesla-t4$/), acceleratorCount: 2 },
      ],
      disks: [{ boot: true }, { type: 'SCRATCH', interface: 'NVME' }],
      minCpuPlatform: 'Intel Skylake',
      scheduling: {
        provisioningModel: 'SPOT',
        automaticRestart: false,
        localSsdRecoveryTimeout: { seconds: '18000' },
      },
    },
  ],
  [
    gce({ machineType: 'n2d-standard-4', confidentialType: 'SEV_SNP' }),
    {
      confidentialInstanceConfig: { confidentialInstanceType: 'SEV_SNP' },
      scheduling: { onHostMaintenance: 'TERMINATE' },
    },
  ],
  [
    yandex({ ...YANDEX.gpu, gpus: 2, preemptible: true, zoneId: 'ru-central1-b' }),
    { resources: { gpus: '2' }, schedulingPolicy: { preemptible: true }, zoneId: 'ru-central1-b' },
  ],
];

describeModes('a simulated instance', (world) => {
  const { apply, plan } = world;
  const id = () => world.stack.state().vm.id;
  const live = () => world.sim.read(id());

  test.each(EVERY_OPTION)('is created and imported with its options: %j', async (program, served) => {
    await apply(program);
    expect(await live()).toMatchObject(served);
    expect((await plan(program)).changes).toEqual({});

    await world.stack.import(program, { vm: id() });
    const { onHostMaintenance, ...options } = program.vm.args;
    expect(world.stack.state().vm).toMatchObject(options);
    expect(world.stack.state().vm).not.toHaveProperty('onHostMaintenance', onHostMaintenance);
  });

  test.each([
    [{ spot: true }, 'replace'],
    [{ name: 'other' }, 'replace'],
    [{ project: 'other' }, 'replace'],
    [{ zone: 'us-central1-b' }, 'replace'],
    [{ spot: false, gpus: 0, localSsds: 0 }, 'update'],
    [
      { machineType: 'zones/us-central1-a/machineTypes/n2-standard-4', zone: 'zones/us-central1-a' },
      undefined,
    ],
  ])('takes %j for: %s', async (args, change) => {
    await apply(gce());
    expect((await plan(gce(args))).changes.vm).toBe(change);
  });

  test('gets and loses GPUs in place, and stays stopped if it was', async () => {
    await apply(gce(N1));
    await apply(gce({ ...N1, gpus: 1 }));
    expect(await live()).toMatchObject({ status: 'RUNNING', guestAccelerators: [{ acceleratorCount: 1 }] });

    await world.sim.stop(id());
    await apply(gce({ ...N1, ...N2 }));
    const { status, guestAccelerators = [] } = await live();
    expect([status, guestAccelerators]).toEqual(['TERMINATED', []]);
  });

  test('with local SSD is reshaped in the fewest steps, and a stopped one is not stopped again', async () => {
    const steps = async (args) => {
      await world.sim.clearRequests();
      await apply(gce({ localSsds: 1, ...args }));
      return (await world.sim.writes()).map(({ path }) => path.replace(/.*\/|.requestId.*/g, ''));
    };
    await steps({});
    const reshape = ['setMachineResources', 'setMachineType'];
    expect(await steps(GCE.larger)).toEqual(['stop?discardLocalSsd=true', ...reshape, 'start']);
    await world.sim.stop(id());
    expect(await steps({})).toEqual(reshape);
  });

  test.each([
    [
      gce,
      /create VM projects\/.*\/web:.* needs compute.instances.create/,
      /delete VM projects\/.* needs compute.instances.delete/,
    ],
    [yandex, /create VM web:/, /delete VM \w+:/],
  ])('names what it was denied', async (declare, creation, deletion) => {
    const denied = async (program) => {
      world.denies = ({ method }) => method !== 'GET';
      const { errors } = await world.stack.apply(program);
      world.denies = undefined;
      return errors;
    };
    expect(await denied(declare())).toMatch(creation);
    await apply(declare());
    expect(await denied({})).toMatch(deletion);
  });

  test('is not stopped for a label, nor relabelled for a reshape', async () => {
    await apply(yandex());
    const masks = async (args) => {
      await world.sim.clearRequests();
      await apply(yandex({ labels: { a: 'b' }, ...args }));
      return (await world.sim.writes()).map(({ path, body }) => body?.updateMask ?? path.split(':')[1]);
    };
    expect(await masks({})).toEqual(['labels']);
    expect(await masks({ preemptible: true })).toEqual([
      'stop',
      'platformId,resourcesSpec,schedulingPolicy',
      'start',
    ]);
  });

  test('runs again after a reshape that failed, which the next run finishes', async () => {
    await apply(gce());
    world.denies = ({ url }) => url.includes('setMachineType');
    expect(await world.stack.apply(gce(GCE.larger))).toMatchObject({ ok: false });
    expect((await live()).status).toBe('RUNNING');

    world.denies = undefined;
    await apply(gce(GCE.larger));
    expect(GCE.typeIn(await live())).toEqual(GCE.larger);
  });

  test('shows a machine that was changed outside as drift', async () => {
    await apply(gce());
    await world.sim.stop(id());
    await world.sim.api('POST', `/compute/v1/${id()}/setMachineType`, {
      machineType: 'zones/us-central1-a/machineTypes/n2-standard-8',
    });
    expect((await apply(gce())).changes).toEqual({ vm: 'update' });
    expect(GCE.typeIn(await live())).toEqual(N2);
  });

  test('does not adopt a VM that a killed run left behind, until it is imported', async () => {
    const vm = await world.add('web');
    expect((await world.stack.apply(gce())).errors).toContain('already exists');

    await world.stack.import(gce(), { vm });
    expect((await apply(gce())).changes).toEqual({});
  });

  test('does not delete a later VM of its name', async () => {
    await apply(gce());
    await world.sim.delete(id());
    const later = await world.add('web');
    await apply({}, { refresh: false });
    expect((await world.sim.read(later)).status).toBe('RUNNING');
  });
});

describe('the plan of a simulated instance', () => {
  const world = useCloud(false);
  const { apply, plan, planOne } = world;

  test('names the argument whose change clashes with the live policy, as apply does', async () => {
    await apply(gce({ machineType: 'n1-standard-8' }));
    const program = gce({ machineType: 'n1-standard-8', gpus: 1 });
    expect((await plan(program)).findings).toMatchObject([
      { rule: 'hostward/reshape-clash', attribute: 'gpus' },
    ]);
    await expect(world.applyOne(program.vm, world.priorOf('vm'))).rejects.toThrow('hostward/reshape-clash');
  });

  test('warns of a policy field that comes too late, but not of one that is dropped', async () => {
    await apply(gce({ automaticRestart: false }));
    expect(said(await plan(gce({ hostErrorTimeout: 90 })))).toEqual([
      'hostErrorTimeout: web exists, so this change does not reach it. Set the field in a maintenance policy. (hostward/creation-only)',
    ]);
  });

  test('points at the machine type for a fault in what no argument names', async () => {
    const { findings } = await plan(
      gce({ machineType: 'c3-standard-192-metal', spot: true, hostErrorTimeout: 100 }),
    );
    expect(findings.map(({ attribute }) => attribute)).toEqual(['hostErrorTimeout', 'machineType']);
  });

  test.each([gce, yandex])('says to refresh if the VM is gone', async (declare) => {
    await apply(declare());
    await world.sim.delete(world.stack.state().vm.id);
    expect(said(await plan(declare(), { refresh: false }))).toEqual([
      'name: The simulated VM web does not exist. Refresh, and it is created again. (hostward/vm-missing)',
    ]);
    await expect(world.applyOne(declare().vm, world.priorOf('vm'))).rejects.toThrow(
      'does not exist. If it was deleted, refresh.',
    );
  });

  test('takes a change that replaces the VM for no reshape, and reads nothing', async () => {
    await apply(gce());
    await world.sim.clearRequests();
    expect(await planOne(gce({ spot: true }).vm, { prior: world.priorOf('vm') })).toMatchObject({
      findings: [],
      replaces: ['spot'],
      state: { id: UNKNOWN, machine: { instanceId: UNKNOWN } },
    });
    expect(await world.sim.requests()).toEqual([]);
  });

  test('only warns of a platform that the catalog lacks', async () => {
    expect(await plan(yandex({ platformId: 'standard-v9' }))).toMatchObject({
      ok: true,
      findings: [{ rule: 'yandex/unknown-platform' }],
    });
  });

  test('finds a Yandex VM by its name where the state has no id', async () => {
    await apply(yandex());
    const { state } = await planOne(yandex().vm, { prior: { state: yandex().vm.args } });
    expect(state.id).toBe(world.stack.state().vm.id);

    const { vm } = yandex({ name: 'other' });
    expect((await planOne(vm, { prior: { state: vm.args } })).findings).toMatchObject([
      { rule: 'hostward/vm-missing' },
    ]);
  });

  test('tells of `machine` all that is known, with the policy that the VM is born with', async () => {
    expect((await planOne(gce({ gpus: 1, localSsds: UNKNOWN }).vm)).state.machine).toMatchObject({
      ...N2,
      instanceId: UNKNOWN,
      scratchDisks: UNKNOWN,
      scheduling: { onHostMaintenance: 'TERMINATE' },
    });
    const { machine } = (await planOne(gce({ localSsds: 1 }).vm)).state;
    expect([machine.scratchDisks, machine.confidentialInstanceConfig]).toEqual([
      [{ interface: 'NVME' }],
      undefined,
    ]);
    expect((await planOne(yandex({ ...YANDEX.gpu, ...YANDEX.restart }).vm)).state.machine).toMatchObject({
      id: UNKNOWN,
      resources: { gpus: 1 },
      maintenancePolicy: 'RESTART',
    });
  });
});
