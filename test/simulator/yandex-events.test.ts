import { cloudWith, DAY, HOUR, INSTANCES, kinds, notice, play, status, story } from './support';

const TASKS = '/compute/v1/maintenances';
const PLAIN = { platformId: 'standard-v3' };
const GPU = { platformId: 'gpu-standard-v3' };
const policy = (maintenancePolicy, maintenanceGracePeriod) => ({ maintenancePolicy, maintenanceGracePeriod });

const tasks = async (cloud) => (await cloud.api('GET', `${TASKS}?folderId=demo`)).maintenances ?? [];

test.each([
  ['RESTART', 'TERMINATE_ON_HOST_MAINTENANCE', ['terminated', 'restarted'], 70],
  ['MIGRATE', 'MIGRATE_ON_HOST_MAINTENANCE', ['migrating', 'migrated'], 62],
])(
  '%s moves the VM after its grace period, and the notice then clears',
  async (word, value, steps, seconds) => {
    const cloud = await cloudWith({ ...PLAIN, ...policy(word, 60) });
    const { host } = await cloud.vm('vm');
    await cloud.fire('vm', 'maintenance');
    await cloud.advance(seconds - 1);
    expect(await notice(cloud)).toBe(value);
    await cloud.advance(1);
    expect(await cloud.vm('vm')).toMatchObject({ maintenanceEvent: 'NONE', status: 'RUNNING' });
    expect(await story(cloud)).toMatchObject([
      { kind: 'notice', second: 0 },
      { kind: steps[0], second: 60, host },
      { kind: steps[1], host: expect.not.stringMatching(host) },
    ]);
  },
);

test.each([
  ['an unspecified policy with a grace period', policy('unspecified', 60), 'migrating'],
  ['MIGRATE with no grace period', policy('MIGRATE', 0), 'migrating'],
  ['RESTART with no grace period', policy('RESTART', 0), 'terminated'],
])('there is no notice and no wait under %s', async (_title, fields, kind) => {
  const cloud = await cloudWith({ ...PLAIN, ...fields });
  await cloud.fire('vm', 'maintenance');
  expect(await notice(cloud)).toBe('NONE');
  expect(await kinds(cloud)).toEqual([kind]);
});

test('a preemptible VM stops with no notice, e-mail or task', async () => {
  const cloud = await cloudWith({
    ...GPU,
    ...policy('RESTART', 60),
    schedulingPolicy: { preemptible: true },
  });
  await play(cloud, 'maintenance');
  expect(await story(cloud)).toMatchObject([{ kind: 'terminated', second: 0 }]);
  expect([await status(cloud), await tasks(cloud), await cloud.outbox()]).toEqual(['STOPPED', [], []]);
});

test('a GPU VM never migrates', async () => {
  const cloud = await cloudWith(GPU);
  await expect(cloud.change('vm', { maintenancePolicy: 'MIGRATE' })).rejects.toThrow('yandex/cannot-migrate');
  await play(cloud, 'maintenance');
  expect(await kinds(cloud)).toEqual(['announced', 'terminated', 'restarted']);
});

test('a GPU VM with RESTART gets no e-mail and no task, and restarts by itself', async () => {
  const cloud = await cloudWith({ ...GPU, ...policy('RESTART', '1h') });
  const { notice: given, terminated, restarted } = await play(cloud, 'scheduled-maintenance');
  expect(terminated.second - given.second).toBe(HOUR);
  expect([restarted.phase, await tasks(cloud), await cloud.outbox()]).toEqual(['running', [], []]);
});

test('a GPU VM that gives up RESTART gets the e-mail and the task of maintenance that lies ahead', async () => {
  const cloud = await cloudWith({ ...GPU, ...policy('RESTART', '1h') });
  await cloud.fire('vm', 'scheduled-maintenance');
  await cloud.change('vm', { maintenancePolicy: 'unspecified' });
  expect(await tasks(cloud)).toMatchObject([{ startScheduledAt: '2030-01-04T00:00:00Z' }]);
  expect(await cloud.outbox()).toHaveLength(1);
});

describe('any other GPU VM', () => {
  async function announced() {
    const cloud = await cloudWith(GPU);
    await cloud.fire('vm', 'scheduled-maintenance');
    const [task] = await tasks(cloud);
    return { cloud, task, reschedule: (body) => cloud.api('POST', `${TASKS}/${task.id}:reschedule`, body) };
  }

  test('gets an e-mail and a task three days ahead', async () => {
    const { cloud, task } = await announced();
    const { id } = await cloud.vm('vm');
    expect(task).toMatchObject({ status: 'SCHEDULED', startScheduledAt: '2030-01-04T00:00:00Z' });
    expect(await cloud.outbox()).toMatchObject([{ vm: id, body: expect.stringContaining(task.id) }]);
    const list = (query) => cloud.api('GET', `${TASKS}?${query}`);
    expect(await list(`resourceId=${id}&filter=status IN ("SCHEDULED", "RUNNING")`)).toEqual({
      maintenances: [task],
    });
    expect(await list('folderId=other')).toEqual({});
    await expect(list('')).rejects.toThrow('exactly one of');
    await cloud.advance('4d');
    expect(await cloud.api('GET', `${TASKS}/${task.id}`)).toMatchObject({
      status: 'SUCCEEDED',
      startedAt: task.startScheduledAt,
    });
  });

  test.each([
    [{ rescheduleType: 'IMMEDIATE' }, 0],
    [{ rescheduleType: 'NEXT_AVAILABLE_WINDOW' }, 4 * DAY],
    [{ rescheduleType: 'SPECIFIC_TIME', scheduledAt: '2030-01-02T03:00:00+03:00' }, DAY],
  ])('can reschedule its task: %j', async (body, second) => {
    const { cloud, reschedule } = await announced();
    await reschedule(body);
    await cloud.advance('20d');
    expect((await story(cloud)).filter(({ kind }) => kind === 'terminated')).toMatchObject([{ second }]);
    await expect(reschedule({ rescheduleType: 'IMMEDIATE' })).rejects.toThrow('is SUCCEEDED');
  });

  test('cannot put its task off past the latest start, and cancels it by stopping', async () => {
    const { cloud, reschedule } = await announced();
    await expect(
      reschedule({ rescheduleType: 'SPECIFIC_TIME', scheduledAt: '2031-01-01T00:00:00Z' }),
    ).rejects.toThrow('must start between');
    await cloud.stop('vm');
    expect(await tasks(cloud)).toMatchObject([{ status: 'CANCELLED' }]);
  });
});

test('a failure restarts the VM on another host with no warning, and sends an e-mail', async () => {
  const cloud = await cloudWith({ ...PLAIN, ...policy('MIGRATE', 60) });
  const { 'host-error': failed, restarted } = await play(cloud, 'host-error');
  expect(await kinds(cloud)).toEqual(['host-error', 'restarted']);
  expect(restarted.host).not.toBe(failed.host);
  expect(await cloud.outbox()).toMatchObject([{ subject: 'Failure of vm' }]);
});

test('a VM with local disks stops, and loses them 12 hours later', async () => {
  const cloud = await cloudWith({ ...PLAIN, localDisks: [{}] });
  await play(cloud, 'maintenance', '11h');
  expect(await status(cloud)).toBe('STOPPED');
  await cloud.advance('1h');
  expect([await status(cloud), await kinds(cloud)]).toEqual(['ERROR', ['terminated', 'local-ssd-lost']]);
});

test(':simulateMaintenanceEvent needs a policy, and follows one changed during the grace period', async () => {
  const cloud = await cloudWith(PLAIN);
  const { id } = await cloud.vm('vm');
  const simulate = () => cloud.api('POST', `${INSTANCES}/${id}:simulateMaintenanceEvent`);
  await expect(simulate()).rejects.toThrow('no maintenance policy');
  await cloud.change('vm', policy('MIGRATE', 30));
  await simulate();
  expect(await notice(cloud)).toBe('MIGRATE_ON_HOST_MAINTENANCE');
  await cloud.change('vm', { maintenancePolicy: 'RESTART' });
  expect(await notice(cloud)).toBe('TERMINATE_ON_HOST_MAINTENANCE');
  await cloud.advance(30);
  expect(await status(cloud)).toBe('RESTARTING');
});
