import path from 'node:path';
import { run } from '../../support/process';
import { newCloud } from '../support';

/** Outside jest, whose module loader Google's clients do not get on with. */
async function runClient(script, env) {
  const { code, stdout, stderr } = await run(process.execPath, [path.join(__dirname, script)], { env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

test('@google-cloud/compute creates, changes, lists, disrupts and deletes a VM', async () => {
  const cloud = await newCloud({ serve: true });
  await cloud.addVms({ name: 'other', machineType: 'e2-medium', count: 3 });
  expect(
    await runClient('compute-client.cjs', { SIMULATOR_URL: cloud.url, METADATA_SERVER_DETECTION: 'none' }),
  ).toEqual({
    waited: 'DONE',
    scheduling: { onHostMaintenance: 'TERMINATE', hostErrorTimeoutSeconds: 120 },
    refusal: expect.stringContaining('gce/must-migrate'),
    listed: ['other-1', 'other-2', 'other-3', 'vm'],
    aggregated: ['zones/us-central1-a: vm'],
    status: 'STOPPING',
    operations: ['insert', 'setScheduling', 'simulateMaintenanceEvent'],
  });
  expect(await cloud.vms()).toHaveLength(3);
});

test('gcp-metadata finds the service and reads its keys', async () => {
  const cloud = await newCloud();
  await cloud.addVm({ name: 'vm', machineType: 'z3-highmem-88-highlssd' });
  await cloud.fire('vm', 'scheduled-maintenance');
  await cloud.fire('vm', 'maintenance');
  expect(
    await runClient('metadata-client.cjs', { GCE_METADATA_HOST: (await cloud.metadata('vm')).host }),
  ).toMatchObject({
    available: true,
    project: 'demo',
    event: 'TERMINATE_ON_HOST_MAINTENANCE',
    upcoming: { maintenanceStatus: 'ONGOING' },
    scheduling: { onHostMaintenance: 'TERMINATE' },
  });
});
