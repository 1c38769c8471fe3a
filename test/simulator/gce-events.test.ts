import {
  ask,
  cloudWith,
  DAY,
  HOUR,
  kinds,
  newCloud,
  notice,
  onNodeGroup,
  play,
  seeds,
  status,
  story,
  systemEvents,
  ZONE,
} from './support';

const VM = `${ZONE}/instances/vm`;
const N2 = { machineType: 'n2-standard-4' };
const GPU = { machineType: 'a2-highgpu-1g' };
const WITH_SSD = { ...N2, scratchDisks: [{}] };
const LARGE_Z3 = { machineType: 'z3-highmem-88-highlssd' };

const host = async (cloud) => (await cloud.read('vm')).resourceStatus.physicalHost;
const upcoming = async (cloud) => (await cloud.read('vm')).resourceStatus.upcomingMaintenance;

describe('live migration', () => {
  test('moves a VM to another host after 60 s of notice, with a short slowdown', async () => {
    const cloud = await cloudWith(WITH_SSD);
    const before = await host(cloud);
    await cloud.markWatching('vm');
    await cloud.fire('vm', 'maintenance');
    await cloud.advance(59);
    expect(await cloud.vm('vm')).toMatchObject({ phase: 'notice', host: before });
    expect(await notice(cloud)).toBe('MIGRATE_ON_HOST_MAINTENANCE');
    await cloud.advance(1);
    expect(await cloud.vm('vm')).toMatchObject({ phase: 'migrating', status: 'RUNNING' });
    await cloud.advance(20);
    expect(await kinds(cloud)).toEqual(['notice', 'migrating', 'migrated', 'local-ssd-kept']);
    expect(await host(cloud)).not.toBe(before);
    expect(await notice(cloud)).toBe('NONE');
    expect(await systemEvents(cloud)).toEqual(['migrateOnHostMaintenance']);
  });

  test('is prevented by a hardware failure', async () => {
    const cloud = await cloudWith(N2);
    await cloud.markWatching('vm');
    await cloud.fire('vm', 'maintenance');
    await play(cloud, 'host-error');
    expect(await kinds(cloud)).toEqual(['notice', 'host-error', 'restarted']);
    expect(await systemEvents(cloud)).toEqual(['hostError', 'automaticRestart']);
  });

  test('a background update keeps the host and tells nobody', async () => {
    const cloud = await cloudWith(GPU);
    const before = await cloud.read('vm');
    await play(cloud, 'background-update');
    expect(await cloud.read('vm')).toEqual(before);
    expect(await kinds(cloud)).toEqual(['background-update']);
    expect(await systemEvents(cloud)).toEqual([]);
  });
});

describe('termination', () => {
  test('is a soft power-off, forced after 60 s, then a restart on another host of the zone', async () => {
    const cloud = await cloudWith(GPU);
    const { host: before, zone } = await cloud.vm('vm');
    await cloud.fire('vm', 'maintenance');
    expect(await notice(cloud)).toBe('TERMINATE_ON_HOST_MAINTENANCE');
    await cloud.advance(HOUR + 59);
    expect(await status(cloud)).toBe('STOPPING');
    await cloud.advance(1);
    expect(await status(cloud)).toBe('TERMINATED');
    await cloud.advance(60);
    expect(await story(cloud)).toMatchObject([
      { kind: 'notice', second: 0 },
      { kind: 'power-off', second: HOUR },
      { kind: 'terminated', second: HOUR + 60 },
      { kind: 'restarted' },
    ]);
    expect(await cloud.vm('vm')).toMatchObject({ status: 'RUNNING', zone, maintenanceEvent: 'NONE' });
    expect(await host(cloud)).not.toBe(before);
    expect(await systemEvents(cloud)).toEqual(['terminateOnHostMaintenance', 'automaticRestart']);
  });

  test('ends early for a guest that obeys the power-off, which still restarts', async () => {
    const cloud = await cloudWith({ ...N2, onHostMaintenance: 'TERMINATE' });
    await cloud.fire('vm', 'maintenance');
    await cloud.advance(5);
    expect(await play(cloud, 'guest-shutdown')).toMatchObject({ terminated: { second: 5 }, restarted: {} });
  });

  test('gives no notice in metadata to a machine that could have migrated', async () => {
    const cloud = await cloudWith({ ...N2, onHostMaintenance: 'TERMINATE' });
    await cloud.markWatching('vm');
    await cloud.fire('vm', 'maintenance');
    expect([await notice(cloud), await kinds(cloud)]).toEqual(['NONE', ['power-off']]);
  });

  test('leaves a VM without automatic restart TERMINATED', async () => {
    const cloud = await cloudWith({ ...GPU, automaticRestart: false });
    await play(cloud, 'maintenance');
    expect(await status(cloud)).toBe('TERMINATED');
    expect(await systemEvents(cloud)).toEqual(['terminateOnHostMaintenance']);
  });

  test('never restarts a VM on a host that is in the event', async () => {
    const cloud = await newCloud();
    await cloud.addVms({ ...GPU, name: 'vm', count: 200 });
    const maintained = new Set((await cloud.vms()).map((vm) => vm.host));
    await cloud.fireAll('maintenance');
    await cloud.advance('2h');
    expect((await cloud.vms()).filter((vm) => maintained.has(vm.host) || vm.phase !== 'running')).toEqual([]);
  });

  test.each([LARGE_Z3, { machineType: 'h4d-standard-192' }])(
    'restarts $machineType on the same host',
    async (spec) => {
      const cloud = await cloudWith(spec);
      const before = await host(cloud);
      expect((await play(cloud, 'maintenance')).restarted.host).toBe(before);
    },
  );

  test('a policy changed while the event is pending decides what happens', async () => {
    const cloud = await cloudWith(N2);
    await cloud.markWatching('vm');
    await cloud.fire('vm', 'maintenance');
    await cloud.advance(30);
    await cloud.change('vm', { onHostMaintenance: 'TERMINATE', automaticRestart: false });
    expect(await notice(cloud)).not.toBe('MIGRATE_ON_HOST_MAINTENANCE');
    await cloud.advance('1h');
    expect((await story(cloud)).slice(2)).toMatchObject([
      { kind: 'power-off', second: 60 },
      { phase: 'stopped' },
    ]);
  });
});

describe('no automatic restart', () => {
  test('follows a zonal outage, and a start by hand works once the zone is back', async () => {
    const cloud = await cloudWith(N2);
    await cloud.addVms({ ...N2, name: 'neighbour' }, { ...N2, name: 'far', zone: 'us-central1-b' });
    await play(cloud, 'zonal-outage');
    await expect(cloud.start('vm')).rejects.toThrow('us-central1-a is down');
    await play(cloud, 'zone-restored');
    const phases = Object.fromEntries((await cloud.vms()).map(({ name, phase }) => [name, phase]));
    expect(phases).toEqual({ vm: 'stopped', neighbour: 'stopped', far: 'running' });
    await cloud.start('vm');
    expect(await status(cloud)).toBe('RUNNING');
  });

  test('follows a stop by hand, even in the middle of an event', async () => {
    const cloud = await cloudWith(GPU);
    await cloud.fire('vm', 'maintenance');
    await cloud.stop('vm');
    await cloud.advance('1d');
    expect(await kinds(cloud)).toEqual(['notice', 'stopped']);
    await expect(cloud.fire('vm', 'host-error')).rejects.toThrow('vm is stopped');
  });

  test('follows a guest shutdown', async () => {
    const cloud = await cloudWith(N2);
    await play(cloud, 'guest-shutdown');
    expect(await status(cloud)).toBe('TERMINATED');
  });
});

describe('host errors', () => {
  test('leave the VM REPAIRING, which a start by hand cannot cut short', async () => {
    const cloud = await cloudWith(N2);
    await cloud.fire('vm', 'host-error');
    expect(await status(cloud)).toBe('REPAIRING');
    await expect(cloud.start('vm')).rejects.toThrow('vm is down');
  });

  test('are over usually within 3 minutes, and always within 5.5', async () => {
    const cloud = await newCloud();
    const ids = await cloud.addVms({ ...N2, name: 'vm', count: 200 });
    await cloud.fireAll('host-error');
    await cloud.advance('1h');
    const seconds = await Promise.all(ids.map(async (id) => (await story(cloud, id)).at(-1).second));
    const usual = seconds.filter((second) => second <= 180).length;
    expect(usual).toBeGreaterThan(160);
    expect(usual).toBeLessThan(200);
    expect(Math.max(...seconds)).toBeLessThanOrEqual(330);
  });

  test.each([
    ['90s', 90],
    ['default', 330],
  ])('an unresponsive VM counts as failed at its hostErrorTimeout (%s)', async (hostErrorTimeout, second) => {
    const cloud = await cloudWith({ ...N2, hostErrorTimeout });
    expect(await play(cloud, 'unresponsive')).toMatchObject({ 'host-error': { second }, restarted: {} });
  });

  test('local SSD data is kept on the same host, or lost at the timeout on another', async () => {
    const fates = new Set();
    for (const seed of seeds(20)) {
      const cloud = await cloudWith(WITH_SSD, { seed });
      const before = await host(cloud);
      const { 'local-ssd-kept': kept, 'local-ssd-lost': lost, restarted } = await play(cloud, 'host-error');
      fates.add(kept ? 'kept' : 'lost');
      expect(restarted.host === before).toBe(kept !== undefined);
      if (kept) expect(kept.second).toBeLessThanOrEqual(HOUR);
      else expect(lost.second).toBe(HOUR);
    }
    expect(fates.size).toBe(2);
  });

  test('a recovery timeout of zero gives local SSD data up at once, while Hyperdisk survives', async () => {
    const cloud = await cloudWith({ ...WITH_SSD, scheduling: { localSsdRecoveryTimeout: { seconds: 0 } } });
    const disk = await cloud.api('GET', `${ZONE}/disks/vm`);
    const { disks } = await cloud.read('vm');
    expect(await play(cloud, 'host-error')).toMatchObject({ 'local-ssd-lost': { second: 0 }, restarted: {} });
    expect(disk.type).toMatch(/hyperdisk/);
    expect(await cloud.api('GET', `${ZONE}/disks/vm`)).toEqual(disk);
    expect((await cloud.read('vm')).disks).toEqual(disks);
  });
});

describe('a Spot VM', () => {
  test('is preempted in 30 s and stays stopped', async () => {
    const cloud = await cloudWith({ ...N2, scheduling: { provisioningModel: 'SPOT' } });
    await cloud.fire('vm', 'maintenance');
    expect((await cloud.guest('vm')).metadata.instance).toMatchObject({
      preempted: 'TRUE',
      'maintenance-event': 'NONE',
    });
    await cloud.advance('1d');
    expect((await story(cloud)).at(-1)).toMatchObject({ kind: 'preempted', second: 30, phase: 'stopped' });
    expect(await systemEvents(cloud)).toEqual(['preempted']);
  });

  test('is deleted if its termination action says so', async () => {
    const cloud = await cloudWith({
      ...N2,
      scheduling: { provisioningModel: 'SPOT', instanceTerminationAction: 'DELETE' },
    });
    await cloud.fire('vm', 'maintenance');
    await cloud.advance(30);
    expect((await ask(cloud, 'GET', VM)).status).toBe(404);
  });
});

describe('a sole-tenant VM', () => {
  const inGroup = (group, spec = {}, seed = 1) =>
    cloudWith(
      { ...N2, ...spec, scheduling: onNodeGroup('g') },
      { seed, nodeGroups: [{ name: 'g', ...group }] },
    );

  test("is maintained every 4 to 6 weeks, in its group's window, with no notice in metadata", async () => {
    const cloud = await inGroup({ maintenanceWindow: { startTime: '08:00' } });
    await cloud.markWatching('vm');
    await cloud.advance('365d');
    const starts = (await story(cloud)).filter(({ kind }) => kind === 'migrating');
    expect(starts.length).toBeGreaterThanOrEqual(8);
    starts.forEach(({ second, time }, index) => {
      const days = (second - (starts[index - 1]?.second ?? 0)) / DAY;
      expect(days).toBeGreaterThanOrEqual(28);
      expect(days).toBeLessThanOrEqual(42);
      expect(time).toMatch(/T08:00:00Z$/);
    });
    expect(await kinds(cloud)).not.toContain('notice');
  });

  test("has scheduled maintenance in its group's window too, and hears of it at once", async () => {
    const cloud = await inGroup(
      { maintenanceWindow: { startTime: '08:00' } },
      { machineType: 'c3-standard-4' },
    );
    await cloud.advance('9h');
    await cloud.fire('vm', 'scheduled-maintenance');
    expect(await upcoming(cloud)).toMatchObject({ windowStartTime: '2030-01-09T08:00:00Z' });
  });

  test('restarts in place on the same server, about an hour later', async () => {
    const cloud = await inGroup(
      { maintenancePolicy: 'RESTART_IN_PLACE' },
      { onHostMaintenance: 'TERMINATE' },
    );
    const { terminated, restarted } = await play(cloud, 'maintenance');
    expect(restarted.host).toBe(terminated.host);
    expect(Math.floor((restarted.second - terminated.second) / 120)).toBe(30);
    await expect(cloud.change('vm', { onHostMaintenance: 'MIGRATE' })).rejects.toThrow('restarts in place');
  });

  test("migrates within its group's own servers", async () => {
    const cloud = await inGroup({ maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP', size: 2 });
    const { migrating, migrated } = await play(cloud, 'maintenance');
    expect([migrating.host, migrated.host].sort()).toEqual(['g-1', 'g-2']);
  });
});

describe('upcoming maintenance', () => {
  test('shows in resourceStatus, metadata and the log, and runs at its scheduled time', async () => {
    const cloud = await cloudWith({ machineType: 'c3-standard-4' });
    expect(await upcoming(cloud)).toBeUndefined();
    await cloud.fire('vm', 'scheduled-maintenance');
    const shown = await upcoming(cloud);
    expect(shown).toMatchObject({
      maintenanceStatus: 'PENDING',
      canReschedule: false,
      windowStartTime: '2030-01-08T00:00:00Z',
    });
    expect(JSON.parse((await cloud.guest('vm')).metadata.instance['upcoming-maintenance'])).toEqual(shown);
    const { entries } = await cloud.api('POST', '/v2/entries:list', { resourceNames: ['projects/demo'] });
    expect(entries).toMatchObject([
      { protoPayload: { methodName: 'compute.instances.upcomingMaintenance' } },
    ]);
    await expect(cloud.api('POST', `${VM}/performMaintenance`)).rejects.toThrow(
      'no reschedulable upcoming maintenance',
    );

    await cloud.advance('8d');
    expect(await story(cloud)).toMatchObject([
      { kind: 'announced' },
      { second: 7 * DAY },
      { kind: 'migrated' },
    ]);
    expect(await upcoming(cloud)).toBeUndefined();
  });

  test('starts early with performMaintenance, and then does not come again', async () => {
    const cloud = await cloudWith(LARGE_Z3);
    await expect(cloud.api('POST', `${VM}/performMaintenance`)).rejects.toThrow('no reschedulable');
    await cloud.fire('vm', 'scheduled-maintenance');
    await cloud.api('POST', `${VM}/performMaintenance`);
    expect(await upcoming(cloud)).toMatchObject({ maintenanceStatus: 'ONGOING', canReschedule: false });
    await cloud.advance('30d');
    expect(await systemEvents(cloud)).toEqual([
      'upcomingMaintenance',
      'terminateOnHostMaintenance',
      'automaticRestart',
    ]);
  });

  test('is not shown to a machine that gets no advance notice', async () => {
    const cloud = await cloudWith(N2);
    await cloud.fire('vm', 'scheduled-maintenance');
    expect(await upcoming(cloud)).toBeUndefined();
    await cloud.advance('7d');
    expect(await systemEvents(cloud)).toEqual(['migrateOnHostMaintenance']);
  });
});

test('the four system events are zone operations and log entries', async () => {
  const cloud = await cloudWith(N2);
  await play(cloud, 'maintenance');
  await play(cloud, 'host-error');
  await cloud.change('vm', { onHostMaintenance: 'TERMINATE' });
  await play(cloud, 'maintenance');
  const events = [
    'migrateOnHostMaintenance',
    'hostError',
    'automaticRestart',
    'terminateOnHostMaintenance',
    'automaticRestart',
  ];
  expect(await systemEvents(cloud)).toEqual(events);

  const { uid } = await cloud.vm('vm');
  const { items } = await cloud.api(
    'GET',
    `${ZONE}/operations?filter=(targetId = ${uid}) (operationType = compute.instances.hostError)`,
  );
  expect(items).toMatchObject([
    { name: expect.stringMatching(/^systemevent-/), user: 'system', status: 'DONE' },
  ]);
  expect(await cloud.api('GET', `${ZONE}/operations/${items[0].name}`)).toEqual(items[0]);

  const request = {
    resourceNames: ['projects/demo'],
    filter: `logName:system_event resource.labels.instance_id="${uid}"`,
    orderBy: 'timestamp desc',
    pageSize: 3,
  };
  const first = await cloud.api('POST', '/v2/entries:list', request);
  const second = await cloud.api('POST', '/v2/entries:list', { ...request, pageToken: first.nextPageToken });
  expect([...first.entries, ...second.entries].map(({ protoPayload }) => protoPayload.methodName)).toEqual(
    events.toReversed().map((event) => `compute.instances.${event}`),
  );
});

describe('simulateMaintenanceEvent', () => {
  test('really disrupts the VM', async () => {
    const cloud = await cloudWith({ ...GPU, automaticRestart: false });
    await cloud.api('POST', `${VM}/simulateMaintenanceEvent`);
    await expect(cloud.api('POST', `${VM}/simulateMaintenanceEvent`)).rejects.toThrow('has had its notice');
    await cloud.advance('2h');
    expect(await status(cloud)).toBe('TERMINATED');
  });

  test('announces itself first when asked for extended notifications', async () => {
    const cloud = await cloudWith(LARGE_Z3);
    await cloud.api('POST', `${VM}/simulateMaintenanceEvent?withExtendedNotifications=True`);
    expect(await upcoming(cloud)).toMatchObject({ maintenanceStatus: 'PENDING', canReschedule: true });
    await cloud.advance('5m');
    expect(await kinds(cloud)).toEqual(['announced', 'notice']);
  });

  test('is refused on machines that do not support it', async () => {
    const cloud = await cloudWith({ machineType: 'a4-highgpu-8g' });
    await expect(cloud.api('POST', `${VM}/simulateMaintenanceEvent`)).rejects.toThrow('cannot be simulated');
  });
});
