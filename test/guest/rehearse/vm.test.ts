import { machineFromFlags } from '../../../provider/cli/machine-from-flags';
import { fleetEntryOf } from '../../../provider/guest/rehearse/vm';
import { startCloud } from '../../../sdk/testing';

test.each([
  ['n2-standard-4', { policy: 'terminate', automaticRestart: false, hostErrorTimeout: '90s' }],
  ['n2-standard-4', { localSsds: '2', localSsdRecoveryTimeout: '2h' }],
  ['n2-standard-4', { spot: true }],
  ['n1-standard-8', { gpus: '2' }],
  ['n2d-standard-4', { confidential: 'SEV', minCpuPlatform: 'AMD Milan' }],
  ['n2d-standard-4', { confidential: 'SEV_SNP' }],
  ['z3-highmem-88-highlssd', {}],
  ['q9-standard-4', { cloud: 'gce' }],
  ['standard-v3', { policy: 'migrate', grace: '30s' }],
  ['standard-v3', { spot: true }],
  ['gpu-standard-v3', { gpus: '2', policy: 'restart', grace: '1h' }],
])('the simulated %s with %j has the outcome that explain gives', async (name, flags) => {
  const { cloud: cloudName, ...answer } = machineFromFlags(name, flags);
  const cloud = await startCloud();
  expect((await cloud.vm(await cloud.addVm(fleetEntryOf(cloudName, answer)))).outcome).toEqual(
    answer.outcome,
  );
});
