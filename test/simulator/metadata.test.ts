import { setTimeout as sleep } from 'node:timers/promises';
import { cloudWith, INSTANCES, kinds, ZONE } from './support';

const N2 = { machineType: 'n2-standard-4' };
const FLAVOR = { 'Metadata-Flavor': 'Google' };

async function inside(spec, options = {}) {
  const cloud = await cloudWith(spec);
  const { url } = await cloud.metadata('vm', options);
  async function get(key, headers = FLAVOR) {
    const reply = await fetch(`${url}/computeMetadata/v1/instance/${key}`, { headers });
    return {
      status: reply.status,
      body: await reply.text(),
      etag: reply.headers.get('etag'),
      flavor: reply.headers.get('metadata-flavor'),
    };
  }
  return { cloud, get };
}

test('Metadata-Flavor goes both ways, and a forwarded request is refused', async () => {
  const { get } = await inside(N2);
  expect(await get('maintenance-event')).toMatchObject({ status: 200, body: 'NONE', flavor: 'Google' });
  expect((await get('maintenance-event', {})).status).toBe(403);
  expect((await get('maintenance-event', { ...FLAVOR, 'X-Forwarded-For': '127.0.0.1' })).status).toBe(403);
});

test('serves keys and directories, as text or JSON', async () => {
  const { get } = await inside({ ...N2, automaticRestart: false, metadata: { 'my-key': 'x' } });
  expect((await get('scheduling/automatic-restart')).body).toBe('FALSE');
  expect((await get('scheduling/on-host-maintenance?alt=json')).body).toBe('"MIGRATE"');
  expect((await get('scheduling/')).body).toBe('automatic-restart\non-host-maintenance\npreemptible\n');
  expect(JSON.parse((await get('?recursive=true')).body)).toMatchObject({
    maintenanceEvent: 'NONE',
    preempted: 'FALSE',
    attributes: { 'my-key': 'x' },
    scheduling: { onHostMaintenance: 'MIGRATE' },
  });
  const refused = [
    'nothing',
    'constructor',
    'name?alt=xml',
    'name?timeout_sec=0.5',
    'scheduling/?wait_for_change=true',
  ];
  expect(await Promise.all(refused.map(async (key) => (await get(key)).status))).toEqual([
    404, 404, 400, 400, 400,
  ]);
});

test('a long poll holds until a change, answers at once to a stale ETag, and ends at its timeout', async () => {
  const { cloud, get } = await inside(N2);
  const poll = (query) => get(`maintenance-event?wait_for_change=true&${query}`);
  const { etag, body } = await poll('last_etag=0');
  expect([etag, body]).toEqual([expect.stringMatching(/^\w+$/), 'NONE']);
  const held = poll(`last_etag=${etag}`);
  expect(await poll('timeout_sec=1')).toMatchObject({ status: 200, etag });
  expect(await Promise.race([held, sleep(1, 'held')])).toBe('held');
  await cloud.fire('vm', 'maintenance');
  expect(await held).toMatchObject({
    body: 'MIGRATE_ON_HOST_MAINTENANCE',
    etag: expect.not.stringMatching(etag),
  });
});

test('the 60 s are given only if that very key was read since the last event', async () => {
  const { cloud, get } = await inside(N2);
  for (const key of ['?recursive=true', 'maintenance-event', 'name']) {
    await get(key);
    await cloud.fire('vm', 'maintenance');
    await cloud.advance('5m');
  }
  const migration = ['migrating', 'migrated'];
  expect(await kinds(cloud)).toEqual([...migration, 'notice', ...migration, ...migration]);
});

test.each([
  ['none', 200, 'NONE'],
  ['error-503', 503, expect.stringContaining('no notifications have been received yet')],
  ['type-none', 200, '{"type":"NONE"}'],
  ['quoted-none', 200, '"NONE"'],
  ['empty', 200, ''],
  ['not-found', 404, expect.any(String)],
])('upcoming-maintenance says that nothing is pending as %s', async (nothingPending, status, body) => {
  const { cloud, get } = await inside({ machineType: 'c3-standard-4' }, { nothingPending });
  expect(await get('upcoming-maintenance?alt=json')).toMatchObject({ status, body });
  await cloud.fire('vm', 'scheduled-maintenance');
  expect(JSON.parse((await get('upcoming-maintenance?alt=json')).body)).toMatchObject({
    maintenanceStatus: 'PENDING',
  });
});

test("belongs to one VM, and is not on the clouds' origin", async () => {
  const { cloud, get } = await inside(N2);
  await cloud.addVm({ name: 'other', machineType: 'a2-highgpu-1g' });
  await cloud.fire('other', 'maintenance');
  expect((await get('maintenance-event')).body).toBe('NONE');
  const url = '/computeMetadata/v1/instance/maintenance-event';
  expect((await cloud.send({ method: 'GET', url, headers: { 'metadata-flavor': 'Google' } })).status).toBe(
    404,
  );
  await cloud.api('DELETE', `${ZONE}/instances/vm`);
  await cloud.addVm({ name: 'vm', ...N2 });
  expect((await get('maintenance-event')).status).toBe(503);
});

test('Yandex Cloud serves maintenance-event, and none of the keys that only Compute Engine has', async () => {
  const { cloud, get } = await inside({
    platformId: 'standard-v3',
    maintenancePolicy: 'RESTART',
    maintenanceGracePeriod: 60,
  });
  await cloud.fire('vm', 'maintenance');
  expect((await get('maintenance-event')).body).toBe('TERMINATE_ON_HOST_MAINTENANCE');
  expect([(await get('preempted')).status, (await get('upcoming-maintenance')).status]).toEqual([404, 404]);
});

test('a Yandex VM gets a token once it has a service account', async () => {
  const { cloud, get } = await inside({ platformId: 'standard-v3' });
  const key = 'service-accounts/default/token';
  expect((await get(key)).status).toBe(404);
  const change = { serviceAccountId: 'robot', updateMask: 'serviceAccountId' };
  await cloud.api('PATCH', `${INSTANCES}/${(await cloud.vm('vm')).id}`, change);
  expect(JSON.parse((await get(key)).body)).toEqual({
    access_token: 'simulated',
    expires_in: 3600,
    token_type: 'Bearer',
  });
});
