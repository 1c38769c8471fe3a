// VMs of both clouds and their policies, in a simulator that lives in ./.hostward.
//   hostward install terraform && npx tsx main.ts
//   terraform -chdir=cdktf.out/stacks/maintenance init
//   terraform -chdir=cdktf.out/stacks/maintenance apply
import path from 'node:path';
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { gce, HostwardProvider, yandex } from 'hostward/cdktf';

const app = new App();
const stack = new TerraformStack(app, 'maintenance');

// Terraform runs in the stack's own folder, so the path is made absolute here.
new HostwardProvider(stack, 'hostward', { simulator: path.resolve('.hostward') });

const trainer = new gce.SimulatedInstance(stack, 'trainer', {
  project: 'demo',
  zone: 'us-central1-a',
  name: 'trainer',
  machineType: 'a2-highgpu-1g',
});
const policy = new gce.MaintenancePolicy(stack, 'trainer-policy', {
  instance: trainer.id,
  machine: trainer.machine,
  onHostMaintenance: 'TERMINATE',
  automaticRestart: true,
  hostErrorTimeout: '2m',
});
new TerraformOutput(stack, 'outcome', { value: policy.outcome.summary });

const db = new yandex.SimulatedInstance(stack, 'db', {
  folderId: 'demo',
  name: 'db',
  platformId: 'standard-v3',
  labels: { tier: 'data' },
});
new yandex.FleetPolicy(stack, 'data', {
  folderId: 'demo',
  labels: { tier: 'data' },
  prefer: 'restart',
  maintenanceGracePeriod: 60,
  dependsOn: [db],
});

app.synth();
