const { InstancesClient, ZoneOperationsClient } = require('@google-cloud/compute');
const { PassThroughClient } = require('google-auth-library');

const { hostname, port } = new URL(process.env.SIMULATOR_URL);
const options = {
  apiEndpoint: hostname,
  port: Number(port),
  protocol: 'http',
  authClient: new PassThroughClient(),
};
const instances = new InstancesClient(options);
const operations = new ZoneOperationsClient(options);
const place = { project: 'demo', zone: 'us-central1-a' };
const vm = { ...place, instance: 'vm' };

async function collect(iterable, describe) {
  const items = [];
  for await (const item of iterable) items.push(describe(item));
  return items;
}

async function main() {
  const instanceResource = {
    name: 'vm',
    machineType: 'zones/us-central1-a/machineTypes/n2-standard-4',
    labels: { tier: 'web' },
    disks: [{ boot: true, initializeParams: { diskSizeGb: 20 } }],
    networkInterfaces: [{ network: 'global/networks/default' }],
  };
  const [{ latestResponse }] = await instances.insert({ ...place, instanceResource });
  const [waited] = await operations.wait({ ...place, operation: latestResponse.name });
  const schedulingResource = { onHostMaintenance: 'TERMINATE', hostErrorTimeoutSeconds: 120 };
  await instances.setScheduling({ ...vm, schedulingResource });
  await instances.simulateMaintenanceEvent(vm);
  const [{ scheduling, status, id }] = await instances.get(vm);
  const paged = { autoPaginate: false };
  const seen = {
    waited: waited.status,
    status,
    scheduling: {
      onHostMaintenance: scheduling.onHostMaintenance,
      hostErrorTimeoutSeconds: scheduling.hostErrorTimeoutSeconds,
    },
    refusal: await instances
      .setScheduling({ ...place, instance: 'other-1', schedulingResource })
      .catch(({ message }) => message),
    listed: await collect(instances.listAsync({ ...place, maxResults: 3 }, paged), ({ name }) => name),
    aggregated: await collect(
      instances.aggregatedListAsync({ project: 'demo', filter: 'labels.tier = web' }, paged),
      ([zone, found]) => `${zone}: ${found.instances.map(({ name }) => name)}`,
    ),
    operations: await collect(
      operations.listAsync({ ...place, filter: `targetId = ${id}` }, paged),
      (each) => each.operationType,
    ),
  };
  await instances.delete(vm);
  return seen;
}

main().then((seen) => console.log(JSON.stringify(seen)));
