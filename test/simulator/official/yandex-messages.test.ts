import { YandexApi } from '../../../provider/cloud/yandex/api';
import { YandexClient } from '../../../provider/cloud/yandex/client';
import { yandexCreateBody } from '../../../provider/policy/yandex/create';
import { ask, INSTANCES, newCloud } from '../support';
import { faultsIn } from './yandex-messages';

const COMPUTE = 'yandex.cloud.compute.v1';
const MAINTENANCE = 'yandex.cloud.maintenance.v2';
const OPERATION = 'yandex.cloud.operation.Operation';

/** Each call, with the message of its answer and of its body. */
const CALLS = [
  [/^GET \S+instanceGroups\?/, `${COMPUTE}.instancegroup.ListInstanceGroupsResponse`],
  [/^GET \S+instances\?/, `${COMPUTE}.ListInstancesResponse`],
  [/^GET \S+instances\/\w+(\?|$)/, `${COMPUTE}.Instance`],
  [/^GET \S+\/operations$/, `${COMPUTE}.ListInstanceOperationsResponse`],
  [/^GET \S+maintenances\?/, `${MAINTENANCE}.ListMaintenancesResponse`],
  [/^GET \S+maintenances\//, `${MAINTENANCE}.Maintenance`],
  [/^GET \S+\/operations\//, OPERATION],
  [/^POST \S+instances$/, OPERATION, `${COMPUTE}.CreateInstanceRequest`],
  [/^PATCH /, OPERATION, `${COMPUTE}.UpdateInstanceRequest`],
  [/:reschedule$/, OPERATION, `${MAINTENANCE}.RescheduleMaintenanceRequest`],
  [/^(POST|DELETE) /, OPERATION],
];

test("every Yandex body that we send or serve is a message of Yandex's SDK", async () => {
  const cloud = await newCloud();
  const faults = [];
  const used = new Set();
  async function send(request) {
    const reply = await cloud.send(request);
    const call = CALLS.find(([pattern]) => pattern.test(`${request.method} ${request.url}`));
    used.add(call);
    faults.push(...faultsIn(reply.status === 200 ? call[1] : 'google.rpc.Status', JSON.parse(reply.body)));
    if (request.body) faults.push(...faultsIn(call[2], JSON.parse(request.body)));
    return reply;
  }
  const api = new YandexApi({
    transport: send,
    authorize: () => ({ baseUrl: 'http://localhost', headers: {} }),
  });
  const client = new YandexClient(api);
  const get = async (path) => (await ask({ send }, 'GET', path)).body;
  async function create(vm) {
    const body = yandexCreateBody({ folderId: 'demo', zoneId: 'ru-central1-a', ...vm });
    return (await api.operate({ purpose: 'create', path: INSTANCES, body })).metadata.instanceId;
  }

  const gpu = await create({ name: 'gpu', platformId: 'gpu-standard-v3' });
  const full = await create({
    name: 'full',
    labels: { a: 'b' },
    metadata: { c: 'd' },
    localDisks: [{}],
    schedulingPolicy: { preemptible: true },
    placementPolicy: { hostAffinityRules: [{ key: 'yc.hostId', op: 'IN' }] },
    maintenancePolicy: 'MIGRATE',
    maintenanceGracePeriod: '1m',
  });
  await cloud.setFaults({ operationMs: 1 });
  await client.setPolicy(full, () => ({ maintenancePolicy: 'RESTART', maintenanceGracePeriod: 1.5 }));
  await cloud.setFaults();
  for (const action of ['stop', 'start', 'restart', 'simulateMaintenanceEvent']) await api.act(full, action);
  await cloud.fire(gpu, 'scheduled-maintenance');
  const { maintenances } = await get('/compute/v1/maintenances?folderId=demo');
  const task = `/compute/v1/maintenances/${maintenances[0].id}`;
  await api.operate({
    purpose: 'reschedule',
    path: `${task}:reschedule`,
    body: { rescheduleType: 'IMMEDIATE' },
  });
  await client.list({ scope: 'demo' });
  await cloud.advance('1d');
  for (const path of [
    task,
    `${INSTANCES}/${full}?view=FULL`,
    `${INSTANCES}/${full}/operations`,
    `${INSTANCES}/none`,
  ])
    await get(path);
  await api.operate({ purpose: 'delete', method: 'DELETE', path: `${INSTANCES}/${full}` });
  await cloud.setFaults({ failedOperationRate: 1 });
  await expect(api.act(gpu, 'stop')).rejects.toThrow();

  expect(faults).toEqual([]);
  expect(used.size).toBe(CALLS.length);
});

test('that check finds a wrong field, word, duration or number', () => {
  const instance = {
    grace: '1s',
    maintenancePolicy: 'restart',
    maintenanceGracePeriod: '1m',
    resources: { gpus: 1 },
  };
  expect(faultsIn(`${COMPUTE}.Instance`, instance)).toHaveLength(4);
});
