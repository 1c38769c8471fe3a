import { startCloud } from '../../sdk/testing';
import { DirectStack } from '../support/direct-stack';
import { hurried, SIMULATOR } from './support';

const SEED = Number(process.env.SEED ?? 1);
const FAULTS = { rateLimitRate: 0.07, serverErrorRate: 0.07, dropRate: 0.06 };
const labels = { tier: 'web' };
const common = { labels, metadata: { 'user-data': 'keep me' } };

const FLEETS = [
  {
    type: 'gce.FleetPolicy',
    args: { project: 'demo', labels, prefer: 'restart', hostErrorTimeout: '2m' },
    vms: [
      { name: 'web', count: 700, machineType: 'n2-standard-4' },
      { name: 'small', count: 200, machineType: 'e2-medium', zone: 'us-east1-b' },
      {
        name: 'gpu',
        count: 100,
        machineType: 'a2-ultragpu-1g',
        scheduling: { localSsdRecoveryTimeout: { seconds: '7200' } },
      },
    ],
    expected: (vm) => ({
      ...vm,
      scheduling: {
        ...vm.scheduling,
        onHostMaintenance: vm.name.startsWith('small') ? 'MIGRATE' : 'TERMINATE',
        hostErrorTimeoutSeconds: 120,
      },
    }),
  },
  {
    type: 'yandex.FleetPolicy',
    args: { folderId: 'demo', labels, prefer: 'restart', maintenanceGracePeriod: 'max' },
    vms: [
      { name: 'web', count: 900, platformId: 'standard-v3' },
      { name: 'gpu', count: 100, platformId: 'gpu-standard-v3' },
    ],
    expected: (vm) => ({
      ...vm,
      maintenancePolicy: 'RESTART',
      maintenanceGracePeriod: vm.name.startsWith('gpu') ? '3600s' : '60s',
    }),
  },
];

describe.each(FLEETS)('a $type of 1,000 VMs', ({ type, args, vms, expected }) => {
  test('converges in one apply with 20% of requests failing', async () => {
    const cloud = await startCloud({ seed: SEED, logsRequests: false });
    const ids = await cloud.addVms(...vms.map((vm) => ({ ...vm, ...common })));
    const readAll = () => Promise.all(ids.map((id) => cloud.read(id)));
    const before = await readAll();

    const counts = { sent: 0, answered: 0 };
    async function transport(request) {
      counts.sent += 1;
      const reply = await cloud.send(request);
      if (reply.status === 200) counts.answered += 1;
      return reply;
    }
    const stack = new DirectStack(SIMULATOR, { transport });
    const program = { fleet: { type, args } };
    await cloud.setFaults(FAULTS);
    expect(await hurried(() => stack.apply(program))).toMatchObject({ ok: true, errors: '' });
    expect(1 - counts.answered / counts.sent).toBeCloseTo(0.2, 1);

    expect(await readAll()).toEqual(before.map(expected));
    const timelines = await Promise.all(ids.map((id) => cloud.timeline(id)));
    expect(new Set(timelines.map((entries) => entries.map(({ kind }) => kind).join()))).toEqual(
      new Set(['created,updated']),
    );

    await cloud.setFaults();
    counts.sent = 0;
    expect((await stack.plan(program)).changes).toEqual({});
    expect(counts.sent).toBe(2);
    await cloud.close();
  });
});
