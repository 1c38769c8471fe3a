import { randomUUID } from 'node:crypto';
import { yandexCreateBody } from '../../provider/policy/yandex/create';
import { ask, cloudWith, INSTANCES, newCloud } from './support';

const FULL = {
  platformId: 'standard-v3',
  labels: { a: 'b' },
  metadata: { 'user-data': 'x' },
  maintenancePolicy: 'RESTART',
  maintenanceGracePeriod: 30,
};

const refusal = (status, code, text) => ({
  status,
  body: {
    code,
    message: expect.stringContaining(text),
    details: [expect.objectContaining({ requestId: expect.any(String) })],
  },
});

describe('PATCH', () => {
  let cloud, path;
  beforeEach(async () => {
    cloud = await cloudWith(FULL);
    path = `${INSTANCES}/${(await cloud.vm('vm')).id}`;
  });

  test('with a mask writes only the masked fields, and clears those with no value', async () => {
    const before = await cloud.read('vm');
    await cloud.api('PATCH', path, { updateMask: 'maintenance_grace_period', maintenancePolicy: 'MIGRATE' });
    expect(await cloud.read('vm')).toEqual({ ...before, maintenanceGracePeriod: undefined });
  });

  test('with no mask resets every field that was not sent', async () => {
    await cloud.api('PATCH', path, { maintenancePolicy: 'MIGRATE' });
    const instance = await cloud.api('GET', `${path}?view=FULL`);
    expect(instance.maintenancePolicy).toBe('MIGRATE');
    for (const field of ['name', 'labels', 'metadata', 'maintenanceGracePeriod'])
      expect(instance).not.toHaveProperty(field);
  });

  test.each([
    [{ maintenanceGracePeriod: '61s' }, 3, 'yandex/grace-too-long'],
    [{ maintenanceGracePeriod: '1m' }, 3, 'maintenanceGracePeriod'],
    [{ maintenanceGracePeriod: '0s' }, 3, 'maintenanceGracePeriod'],
    [{ maintenancePolicy: 'restart' }, 3, 'maintenancePolicy'],
    [{ grace: '1s' }, 3, 'Unknown field'],
    [{ updateMask: 'grace' }, 3, 'Unknown path'],
    [{ platformId: 'standard-v2' }, 9, 'must be stopped'],
    [{ schedulingPolicy: { preemptible: true } }, 9, 'must be stopped'],
  ])('refuses what the cloud refuses, and changes nothing: %j', async (fields, code, text) => {
    const before = await cloud.read('vm');
    expect(await ask(cloud, 'PATCH', path, { updateMask: Object.keys(fields)[0], ...fields })).toEqual(
      refusal(400, code, text),
    );
    expect(await cloud.read('vm')).toEqual(before);
  });

  test('renames a VM, which frees its old name', async () => {
    await cloud.api('PATCH', path, { updateMask: 'name', name: 'renamed' });
    const again = await cloud.addVm({ name: 'vm', platformId: 'standard-v3' });
    expect((await cloud.vm('vm')).id).toBe(again);
    expect(path).toContain((await cloud.vm('renamed')).id);
    await expect(cloud.api('PATCH', path, { updateMask: 'name', name: 'vm' })).rejects.toThrow(
      'already exists',
    );
  });
});

test('a VM has metadata only in the full view', async () => {
  const cloud = await cloudWith(FULL);
  const { id, metadata } = await cloud.read('vm');
  expect(metadata).toEqual(FULL.metadata);
  expect(await cloud.api('GET', `${INSTANCES}/${id}`)).not.toHaveProperty('metadata');
});

test('a repeated Idempotency-Key returns the first operation', async () => {
  const cloud = await newCloud();
  const body = yandexCreateBody({ name: 'vm', folderId: 'demo', zoneId: 'ru-central1-a' });
  const create = (key) => ask(cloud, 'POST', INSTANCES, body, { 'idempotency-key': key });
  const key = randomUUID();
  const first = await create(key);
  expect(await create(key)).toEqual(first);
  expect(await create(randomUUID())).toEqual(refusal(409, 6, 'already exists'));
  expect(await cloud.api('GET', `/operations/${first.body.id}`)).toEqual(first.body);
  expect(await cloud.api('GET', `${INSTANCES}/${first.body.metadata.instanceId}/operations`)).toEqual({
    operations: [first.body],
  });
});

test('lists are paged by 100, filtered, and have no filter on labels', async () => {
  const cloud = await newCloud();
  await cloud.addVms(
    { name: 'vm', platformId: 'standard-v3', count: 120 },
    { name: 'vm-1', platformId: 'amd-v1', folderId: 'other' },
  );
  const list = (query) =>
    ask(cloud, 'GET', `${INSTANCES}?${new URLSearchParams({ folderId: 'demo', ...query })}`);
  const { instances, nextPageToken } = (await list({})).body;
  expect([instances.length, (await list({ pageToken: nextPageToken })).body.instances.length]).toEqual([
    100, 20,
  ]);
  const { body } = await list({
    filter: 'name IN ("vm-1", \'vm-2\') AND name != "vm-2" AND status NOT IN ("STOPPED")',
  });
  expect(body.instances).toMatchObject([{ name: 'vm-1', folderId: 'demo' }]);
  for (const query of [
    { filter: 'labels.a = "b"' },
    { filter: 'name = vm' },
    { pageSize: '1001' },
    { folderId: '' },
  ])
    expect(await list(query)).toEqual(refusal(400, 3, ''));
});

test.each([
  `${INSTANCES}/none`,
  `${INSTANCES}/none:explode`,
  '/operations/none',
  '/compute/v1/maintenances/none',
  '/compute/v1/hostGroups/none',
  '/iam/v1/tokens',
])('%s is 404, in the error shape of Yandex Cloud', async (path) => {
  expect(await ask(await newCloud(), 'GET', path)).toEqual(refusal(404, 5, ''));
});

test("a new VM never gets another's id, however names have been passed around", async () => {
  const cloud = await newCloud();
  const create = async () => (await cloud.addVms({ name: 'a', platformId: 'amd-v1' }))[0];
  const rename = (id, name) => cloud.api('PATCH', `${INSTANCES}/${id}`, { name, updateMask: 'name' });
  const first = await create();
  await rename(first, 'b');
  await rename(await create(), 'c');
  await rename(first, 'a');
  await rename(first, 'b');
  await create();
  expect((await cloud.vms()).map(({ name }) => name).sort()).toEqual(['a', 'b', 'c']);
});
