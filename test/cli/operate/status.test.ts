import { useSimulator } from './support';

const world = useSimulator(
  { name: 'web', count: 2, machineType: 'n2-standard-4', labels: { tier: 'web' } },
  { name: 'cache', machineType: 'c3-standard-4-lssd', onHostMaintenance: 'TERMINATE', zone: 'us-east1-b' },
  { name: 'worker', machineType: 'e2-medium', scheduling: { provisioningModel: 'SPOT' } },
  { name: 'db', platformId: 'standard-v3', maintenancePolicy: 'RESTART', maintenanceGracePeriod: 60 },
  { name: 'inference', platformId: 'gpu-standard-v3' },
);
const BOTH = ['status', '--project', 'demo', '--folder', 'demo'];

test('totals what would happen tonight to the VMs that run, in four requests that change nothing', async () => {
  await world.cloud.stop('web-2');
  for (const vm of ['cache', 'inference']) await world.cloud.fire(vm, 'scheduled-maintenance');
  const { code, simulated, totals, vms } = await world.json(...BOTH);

  expect({ code, simulated, totals }).toEqual({
    code: 0,
    simulated: true,
    totals: {
      vms: 6,
      migrate: 1,
      restart: 3,
      stop: 1,
      delete: 0,
      notRunning: 1,
      loseData: 1,
      mayLoseData: 0,
      upcoming: 2,
      errors: 0,
      warnings: 1,
    },
  });
  for (const { id, policy, outcome, upcoming } of vms) {
    const known = await world.cloud.vm(id);
    expect([policy, outcome, upcoming?.startTime]).toEqual([known.policy, known.outcome, known.upcoming]);
  }
  expect((await world.cloud.requests()).map(({ writes }) => writes)).toEqual([false, false, false, false]);
});

test('prints a table with findings and preferences, and says that it is simulated', async () => {
  const nodeAffinities = [{ key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: ['own'] }];
  await world.cloud.load({
    nodeGroups: [{ name: 'own', maintenanceWindow: { startTime: '04:00' } }],
    vms: [{ name: 'ledger', machineType: 'n2-standard-8', scheduling: { nodeAffinities } }],
  });
  const { stdout, stderr } = await world.run(...BOTH);
  expect(stderr).toBe('');
  expect(stdout).toMatch(/^Simulated: http/);
  expect(stdout).toMatch(/^cache +us-east1-b +c3-standard-4-lssd +RUNNING +TERMINATE +restart, loses data/m);
  expect(stdout).toMatch(/^db .* RESTART, grace 60s +restart after 60s/m);
  expect(stdout).toMatch(/nodeGroup own, .*maintenanceWindow 04:00\n +ledger/);
  expect(stdout).toMatch(/warning .*local SSD.*\n +cache/);
  expect(stdout).toContain('3 would migrate, 3 reboot, 1 stay down; 1 would lose local SSD data.');
});

test('selects by label and by zone', async () => {
  const names = async (...flags) => (await world.json(...BOTH, ...flags)).vms.map(({ name }) => name);
  expect(await names('--label', 'tier=web')).toEqual(['web-1', 'web-2']);
  expect(await names('--zone', 'us-east1-b', '--zone', 'ru-central1-a')).toEqual([
    'cache',
    'db',
    'inference',
  ]);
});

test('says so if it may not list maintenance tasks, and shows the rest', async () => {
  await world.cloud.deny('compute.maintenances.list');
  expect(await world.json(...BOTH)).toMatchObject({
    code: 0,
    totals: { vms: 6 },
    notes: [expect.stringMatching(/^Upcoming maintenance is not shown/)],
  });
});

test('gives no totals while a zone cannot be reached', async () => {
  await world.cloud.fire('cache', 'zonal-outage');
  expect(await world.refused(...BOTH)).toMatch(/us-east1-b cannot be reached/);
});

test.each([
  [[], /Give --project, --folder or both/],
  [['--project', 'my project?'], /is not the id of a project/],
  [['--project', 'demo', '--label', 'tier'], /Give KEY=VALUE/],
])('refuses %j', async (flags, message) => expect(await world.refused('status', ...flags)).toMatch(message));
