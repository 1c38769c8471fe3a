import { findEngine } from '../../../scripts/engines/engines';
import { describeWith } from '../../support/engines';
import { run, scratchDirectory } from '../../support/process';
import { newCloud } from '../support';

describeWith(['gcloud'], 'gcloud', () => {
  test('describes a VM, sets its scheduling, simulates an event and lists the operations', async () => {
    const cloud = await newCloud({ serve: true });
    await cloud.addVm({ name: 'vm', machineType: 'n2-standard-4', hostErrorTimeout: 90 });
    const env = {
      CLOUDSDK_CONFIG: scratchDirectory(),
      CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE: `${cloud.url}/compute/v1/`,
      CLOUDSDK_AUTH_DISABLE_CREDENTIALS: 'true',
      CLOUDSDK_CORE_PROJECT: 'demo',
      CLOUDSDK_CORE_CHECK_GCE_METADATA: 'false',
      CLOUDSDK_CORE_DISABLE_USAGE_REPORTING: 'true',
      CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK: 'true',
      GCE_METADATA_HOST: new URL(cloud.url).host,
      GCE_METADATA_ROOT: new URL(cloud.url).host,
    };
    async function gcloud(...args) {
      const { code, stdout, stderr } = await run(
        findEngine('gcloud'),
        ['compute', ...args, '--format=json'],
        { env },
      );
      if (code !== 0) throw new Error(stderr);
      return JSON.parse(stdout);
    }
    const onVm = (command, ...flags) => gcloud('instances', command, 'vm', '--zone=us-central1-a', ...flags);

    await onVm('set-scheduling', '--maintenance-policy=TERMINATE', '--no-restart-on-failure');
    await onVm('simulate-maintenance-event');
    await cloud.advance('5m');
    expect(await onVm('describe')).toMatchObject({
      status: 'TERMINATED',
      scheduling: { onHostMaintenance: 'TERMINATE', automaticRestart: false, hostErrorTimeoutSeconds: 90 },
    });
    expect(
      await gcloud(
        'operations',
        'list',
        '--filter=operationType=compute.instances.terminateOnHostMaintenance',
      ),
    ).toMatchObject([{ user: 'system' }]);
  });
});
