import { randomUUID } from 'node:crypto';
import { gceCreateBody } from '../../provider/policy/gce/create';
import { AGGREGATED, ask, cloudWith, newCloud, onNodeGroup, ZONE } from './support';

const VM = `${ZONE}/instances/vm`;
const N2 = { machineType: 'n2-standard-4' };
const insertBody = (spec) => gceCreateBody({ name: 'vm', zone: 'us-central1-a', ...N2, ...spec });

const refusal = (code, reason, text) => {
  const message = expect.stringContaining(text);
  return {
    status: code,
    body: { error: { code, message, errors: [{ domain: 'global', reason, message }] } },
  };
};

describe('insert', () => {
  test('defaults to MIGRATE even where only TERMINATE is allowed', async () => {
    const body = { ...insertBody({ machineType: 'a2-highgpu-1g' }), scheduling: undefined };
    expect(await ask(await newCloud(), 'POST', `${ZONE}/instances`, body)).toEqual(
      refusal(400, 'invalid', 'gce/cannot-migrate'),
    );
  });

  test('makes a Spot VM preemptible, terminating and not restarting', async () => {
    const cloud = await newCloud();
    await cloud.api('POST', `${ZONE}/instances`, {
      ...insertBody({}),
      scheduling: { provisioningModel: 'SPOT' },
    });
    expect((await cloud.read('vm')).scheduling).toEqual({
      provisioningModel: 'SPOT',
      preemptible: true,
      onHostMaintenance: 'TERMINATE',
      automaticRestart: false,
    });
  });

  test('refuses a name that is taken, and returns the first operation for a repeated requestId', async () => {
    const cloud = await newCloud();
    const insert = (id) => ask(cloud, 'POST', `${ZONE}/instances?requestId=${id}`, insertBody({}));
    const requestId = randomUUID();
    const first = await insert(requestId);
    expect(first.body).toMatchObject({ operationType: 'insert', status: 'DONE' });
    expect(await insert(requestId)).toEqual(first);
    expect(await insert(randomUUID())).toEqual(refusal(409, 'alreadyExists', 'already exists'));
    expect(await insert('00000000-0000-0000-0000-000000000000')).toEqual(
      refusal(400, 'invalid', 'requestId'),
    );
  });
});

describe('setScheduling', () => {
  test('merges, and null clears', async () => {
    const cloud = await cloudWith({ ...N2, hostErrorTimeout: 90, automaticRestart: false });
    await cloud.api('POST', `${VM}/setScheduling`, {
      onHostMaintenance: 'TERMINATE',
      localSsdRecoveryTimeout: { seconds: 7200 },
    });
    const kept = {
      onHostMaintenance: 'TERMINATE',
      preemptible: false,
      provisioningModel: 'STANDARD',
      localSsdRecoveryTimeout: { seconds: '7200', nanos: 0 },
    };
    expect((await cloud.read('vm')).scheduling).toEqual({
      ...kept,
      automaticRestart: false,
      hostErrorTimeoutSeconds: 90,
    });
    await cloud.api('POST', `${VM}/setScheduling`, { hostErrorTimeoutSeconds: null, automaticRestart: null });
    expect((await cloud.read('vm')).scheduling).toEqual({ ...kept, automaticRestart: true });
  });

  test.each([
    [{ machineType: 'e2-medium' }, { onHostMaintenance: 'TERMINATE' }, 'gce/must-migrate'],
    [N2, { hostErrorTimeoutSeconds: 100 }, 'gce/host-error-timeout'],
    [N2, { hostErrorTimeoutSeconds: 0 }, 'hostErrorTimeoutSeconds'],
    [N2, { onHostMaintenance: 'migrate' }, 'onHostMaintenance'],
    [N2, { automaticRestart: 'yes' }, 'automaticRestart'],
    [N2, { onHostMaintenence: 'MIGRATE' }, 'Unknown field "onHostMaintenence"'],
    [N2, { provisioningModel: 'SPOT' }, 'gce/provisioning-model'],
    [N2, onNodeGroup('none'), 'no node group'],
    [N2, [], 'scheduling'],
    [N2, '{"a', 'not valid JSON'],
    [N2, `${'['.repeat(40)}${']'.repeat(40)}`, 'nests deeper'],
  ])('refuses what the cloud refuses, and changes nothing: %j %j', async (spec, body, text) => {
    const cloud = await cloudWith(spec);
    const before = await cloud.read('vm');
    expect(await ask(cloud, 'POST', `${VM}/setScheduling`, body)).toEqual(refusal(400, 'invalid', text));
    expect(await cloud.read('vm')).toEqual(before);
  });

  test.each([
    [N2, { maxRunDuration: { seconds: '600' } }],
    [{ ...N2, scheduling: { maxRunDuration: { seconds: 600 } } }, {}],
  ])('needs a stopped VM for a time limit, and for any change beside one: %j', async (spec, body) => {
    const cloud = await cloudWith(spec);
    const send = () => ask(cloud, 'POST', `${VM}/setScheduling`, body);
    expect(await send()).toEqual(refusal(400, 'badRequest', 'while the instance is running'));
    await cloud.stop('vm');
    expect((await send()).status).toBe(200);
  });
});

test('a reshape needs a stopped VM and a policy that suits the new machine', async () => {
  const cloud = await cloudWith({ machineType: 'n1-standard-8' });
  const guestAccelerators = [{ acceleratorType: 'nvidia-tesla-t4', acceleratorCount: 1 }];
  const addGpu = () => cloud.api('POST', `${VM}/setMachineResources`, { guestAccelerators });
  await expect(addGpu()).rejects.toThrow('must be stopped');
  await cloud.stop('vm');
  await expect(addGpu()).rejects.toThrow('gce/cannot-migrate');
  await cloud.change('vm', { onHostMaintenance: 'TERMINATE' });
  await addGpu();
  await cloud.api('POST', `${VM}/setMachineType`, {
    machineType: 'zones/us-central1-a/machineTypes/n1-standard-4',
  });
  expect((await cloud.vm('vm')).machine).toBe('n1-standard-4 with 1 GPU');
});

test.each([
  ['True', ['stopped', 'local-ssd-lost']],
  ['false', ['stopped']],
  ['perhaps', []],
])('a stop loses local SSD data if discardLocalSsd says so (%s)', async (word, entries) => {
  const cloud = await cloudWith({ ...N2, scratchDisks: [{}] });
  await ask(cloud, 'POST', `${VM}/stop?discardLocalSsd=${word}`);
  expect((await cloud.timeline('vm')).slice(1).map(({ kind }) => kind)).toEqual(entries);
});

test('the preemption notice is set at creation, and for good', async () => {
  const cloud = await cloudWith({ ...N2, scheduling: { provisioningModel: 'SPOT' } });
  const set = (seconds) =>
    ask(cloud, 'POST', `${VM}/setScheduling`, { preemptionNoticeDuration: { seconds } });
  await cloud.stop('vm');
  expect((await set(0)).status).toBe(200);
  expect(await set(120)).toEqual(refusal(400, 'invalid', 'when the instance is created'));
});

test('setLabels checks its fingerprint, and stop wants discardLocalSsd', async () => {
  const cloud = await cloudWith({ ...N2, scratchDisks: [{}] });
  const { labelFingerprint } = await cloud.read('vm');
  const label = () => ask(cloud, 'POST', `${VM}/setLabels`, { labels: { a: 'b' }, labelFingerprint });
  expect((await label()).status).toBe(200);
  expect(await label()).toEqual(refusal(412, 'conditionNotMet', 'fingerprint'));
  expect(await ask(cloud, 'POST', `${VM}/stop`)).toEqual(refusal(400, 'invalid', 'discardLocalSsd'));
});

test('node groups follow the rules, and keep the window that they were made with', async () => {
  const cloud = await newCloud();
  const create = (count, body) =>
    cloud.api('POST', `${ZONE}/nodeGroups?initialNodeCount=${count}`, { name: 'g', ...body });
  const patch = (body) => cloud.api('PATCH', `${ZONE}/nodeGroups/g`, body);
  await expect(create(1, { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP' })).rejects.toThrow(
    'gce/node-group-size',
  );
  await expect(create(1, { maintenanceWindow: { startTime: '03:00' } })).rejects.toThrow(
    'gce/node-group-window',
  );
  await create(2, {});
  await cloud.addVm({ ...N2, name: 'vm', scheduling: onNodeGroup('g') });
  await expect(patch({ maintenanceWindow: { startTime: '04:00' } })).rejects.toThrow(
    'fixed when it is created',
  );
  await expect(patch({ maintenancePolicy: 'RESTART_IN_PLACE' })).rejects.toThrow('gce/cannot-migrate');
  const { fingerprint } = await cloud.api('GET', `${ZONE}/nodeGroups/g`);
  await patch({ maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP', fingerprint });
  await expect(patch({ maintenancePolicy: 'DEFAULT', fingerprint })).rejects.toThrow(
    'fingerprint is invalid',
  );
  expect(await cloud.api('GET', `${ZONE}/nodeGroups/g`)).toMatchObject({
    maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP',
    size: 2,
  });
});

describe('lists', () => {
  let cloud;
  beforeEach(async () => {
    cloud = await newCloud();
    await cloud.addVms(
      { ...N2, name: 'web', count: 3, labels: { env: 'prod' } },
      { ...N2, name: 'far', zone: 'us-east1-b' },
    );
    await cloud.advance(1);
    await cloud.addVms(
      { ...N2, name: 'db', labels: { env: 'test' } },
      { ...N2, name: 'other', project: 's3ns:other' },
    );
    await cloud.stop('web-2');
  });
  const names = async (query) =>
    ((await cloud.api('GET', `${ZONE}/instances?${new URLSearchParams(query)}`)).items ?? [])
      .map(({ name }) => name)
      .join(' ');

  test.each([
    ['(labels.env = prod) (status != RUNNING)', 'web-2'],
    ['labels.env = "test" OR name = web-1 AND scheduling.automaticRestart = true', 'db web-1'],
    ['labels.env:* AND name > web-2', 'web-3'],
    ['labels.none:*', ''],
    ['name eq web-[12]', 'web-1 web-2'],
    ['(name ne "web.*") (zone eq .*-a)', 'db'],
    ['disks.boot = true name = db', 'db'],
  ])('filter by %s', async (filter, expected) => {
    expect(await names({ filter })).toBe(expected);
  });

  test.each(
    [
      { filter: 'nmae = web' },
      { filter: '(name = web' },
      { filter: '(name eq web) (status = RUNNING)' },
      { filter: 'name eq "("' },
      { filter: `${'('.repeat(20)}name = a${')'.repeat(20)}` },
      { filter: 'name = a '.repeat(1000) },
      { filter: 'name = a', orderBy: 'name' },
      { fields: 'items(name' },
      { maxResults: '501' },
      { pageToken: 'stale' },
    ].map((query) => [JSON.stringify(query).slice(0, 60), query]),
  )('refuse %s', async (_title, query) => {
    expect(await ask(cloud, 'GET', `${ZONE}/instances?${new URLSearchParams(query)}`)).toEqual(
      refusal(400, 'invalid', ''),
    );
  });

  test('come in pages that a deletion does not shift, and by age when asked', async () => {
    const { nextPageToken: pageToken } = await cloud.api('GET', `${ZONE}/instances?maxResults=2`);
    expect(await names({ orderBy: 'creationTimestamp desc', maxResults: '2' })).toBe('db web-3');
    await cloud.delete('db');
    expect(await names({ pageToken })).toBe('web-2 web-3');
  });

  test('aggregate by zone within one project, trimmed to the fields asked for', async () => {
    expect(
      await cloud.api(
        'GET',
        `${AGGREGATED}?filter=name < e OR name = far&fields=items/*/instances(name,scheduling/preemptible)`,
      ),
    ).toEqual({
      items: {
        'zones/us-central1-a': { instances: [{ name: 'db', scheduling: { preemptible: false } }] },
        'zones/us-east1-b': { instances: [{ name: 'far', scheduling: { preemptible: false } }] },
      },
    });
    expect(
      (await ask(cloud, 'GET', '/compute/v1/projects/s3ns%3Aother/zones/us-central1-a/instances/other'))
        .status,
    ).toBe(200);
  });

  test('name a zone that is down as unreachable, or fail', async () => {
    await cloud.fire('far', 'zonal-outage');
    expect(await ask(cloud, 'GET', AGGREGATED)).toEqual(refusal(503, 'backendError', 'us-east1-b'));
    const { items, unreachables } = await cloud.api('GET', `${AGGREGATED}?returnPartialSuccess=true`);
    expect(unreachables).toEqual(['zones/us-east1-b']);
    expect(items['zones/us-east1-b']).toEqual({ warning: expect.objectContaining({ code: 'UNREACHABLE' }) });
  });
});

test.each(
  [
    ['GET', `${ZONE}/instances/none`],
    ['GET', `${ZONE}/operations/none`],
    ['POST', `${VM}/explode`],
    ['PUT', VM],
    ['GET', `${ZONE}/instances/${'a'.repeat(3000)}`],
    ['GET', '/nowhere/%'],
  ].map(([method, path]) => [method, path.slice(-30), path]),
)('%s …%s is 404, in the error shape of Compute Engine', async (method, _end, path) => {
  expect(await ask(await cloudWith(N2), method, path)).toEqual(refusal(404, 'notFound', ''));
});
