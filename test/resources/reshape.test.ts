import { UNKNOWN } from '../../provider/policy/unknown';
import { GCE, YANDEX } from '../e2e/lifecycle/clouds';
import { N2, said, useCloud } from './support';

const E2 = { machineType: 'e2-medium' };
const TERMINATE = { onHostMaintenance: 'TERMINATE' };
const twoSteps = (step) =>
  `Take two steps: first apply ${step} on the present machine, then change the machine.`;

describe('a new machine for a VM that exists', () => {
  const world = useCloud();

  async function reshape(cloud, from, machine, args = {}) {
    return world.planOne(cloud.policy({ instance: await world.add('web', from), machine, ...args }));
  }

  test('clashes with the live policy, and the steps go by way of the value that is asked for', async () => {
    expect(said(await reshape(GCE, N2, GCE.gpu, TERMINATE))).toEqual([
      `machine: a2-highgpu-1g has a GPU and cannot live-migrate. web has onHostMaintenance "MIGRATE", and its machine would change before its policy does. ${twoSteps('onHostMaintenance "TERMINATE"')} (hostward/reshape-clash)`,
    ]);
  });

  test.each([
    ['the value that is asked for', { maintenanceGracePeriod: 30 }, '"30s"'],
    ['the default if none is', {}, '"0s"'],
    ['the default if it is unknown', { maintenanceGracePeriod: UNKNOWN }, '"0s"'],
  ])('that takes no long grace goes by way of %s', async (_, args, value) => {
    const from = { ...YANDEX.gpu, maintenancePolicy: 'RESTART', maintenanceGracePeriod: '1h' };
    const { findings } = await reshape(YANDEX, from, { ...YANDEX.plain, resources: {} }, args);
    expect(findings).toMatchObject([{ fix: twoSteps(`maintenanceGracePeriod ${value}`) }]);
  });

  test("goes by way of the new machine's default if the policy leaves the field alone", async () => {
    expect((await reshape(GCE, N2, GCE.gpu)).findings).toMatchObject([
      { fix: twoSteps('onHostMaintenance "TERMINATE"') },
    ]);
  });

  test('has no steps where no value suits both machines', async () => {
    expect((await reshape(GCE, E2, GCE.gpu, TERMINATE)).findings).toMatchObject([
      {
        rule: 'hostward/reshape-clash',
        fix: 'No value of onHostMaintenance suits both e2-medium and a2-highgpu-1g. Replace the VM, or go by way of a machine that takes either.',
      },
    ]);
  });

  test.each([
    ["the VM's own resource sets the field", { ...GCE.gpu, scheduling: TERMINATE }],
    ["the VM's own resource may set it", { ...GCE.gpu, scheduling: { onHostMaintenance: UNKNOWN } }],
    ['the VM is being replaced', { ...GCE.gpu, instanceId: UNKNOWN }],
    ['it takes the live policy', GCE.larger],
  ])('does not clash if %s', async (_, machine) => {
    expect(said(await reshape(GCE, N2, machine, TERMINATE))).toEqual([]);
  });

  test("clashes if the VM's own resource only repeats the live value", async () => {
    const { findings } = await reshape(GCE, N2, { ...GCE.gpu, scheduling: GCE.migrate }, TERMINATE);
    expect(findings).toMatchObject([{ rule: 'hostward/reshape-clash' }]);
  });

  test('does not clash with a value that the rules forbid on the present machine too', async () => {
    const instance = await world.add('db', YANDEX.plain);
    await world.apply({ policy: YANDEX.policy({ instance }) });
    const prior = world.priorOf('policy');
    prior.observed.policy = { maintenancePolicy: 'RESTART', maintenanceGracePeriod: 7200 };
    expect(said(await world.planOne(YANDEX.policy({ instance, machine: YANDEX.larger }), { prior }))).toEqual(
      [],
    );
  });

  test("decides the planned outcome, and leaves open what the VM's own resource may write", async () => {
    const machine = { machineType: 'c3-standard-4-lssd' };
    expect((await reshape(GCE, N2, machine)).state.outcome.maintenance.localSsd).toBe('kept');

    const instance = await world.add('other');
    const policy = GCE.policy({
      instance,
      machine: { ...machine, scheduling: { ...GCE.migrate, hostErrorTimeoutSeconds: 90 } },
    });
    expect((await world.planOne(policy)).state.effective).toEqual({
      ...GCE.migrate,
      automaticRestart: true,
      hostErrorTimeout: UNKNOWN,
    });
  });
});
