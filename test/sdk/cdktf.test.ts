import { Fn, TerraformIterator, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import { gce, HostwardProvider, yandex } from '../../sdk/cdktf';

const instance = 'projects/demo/zones/us-central1-a/instances/vm';
const PLACE = { project: 'demo', zone: 'us-central1-a', name: 'vm' };

/** The stack's JSON and its warnings. Throws what stops the synth. */
function synthesise(declare) {
  const stack = new TerraformStack(Testing.app(), 'stack');
  new HostwardProvider(stack, 'hostward');
  declare(stack);
  const json = JSON.parse(Testing.synth(stack, true));
  const metadata = stack.node.findAll().flatMap(({ node }) => node.metadata);
  return { ...json, warnings: metadata.filter(({ type }) => type.endsWith('warn')).map(({ data }) => data) };
}

test("arguments in Pulumi's spelling become Terraform's, with tokens at any depth", () => {
  const { resource, warnings } = synthesise((stack) => {
    const given = new TerraformVariable(stack, 'given', {});
    new gce.MaintenancePolicy(stack, 'policy', {
      instance: given.stringValue,
      automaticRestart: given.booleanValue,
      hostErrorTimeout: given.numberValue,
      allow: { 'gce/cannot-migrate': 'keysStayAsTheyAre' },
      machine: {
        machineType: `n1-${given.stringValue}`,
        guestAccelerators: [{ count: given.numberValue }],
        scheduling: { maxRunDuration: { seconds: 60 }, nodeAffinities: [{ values: given.listValue }] },
      },
    });
    new gce.FleetPolicy(stack, 'fleet', {
      project: 'demo',
      labels: Fn.tomap(given.value),
      zones: given.listValue,
      hostErrorTimeout: 90,
      count: 1,
    });
  });
  const token = '${var.given}';
  expect(resource.hostward_gce_maintenance_policy.policy).toEqual({
    instance: token,
    automatic_restart: token,
    host_error_timeout: token,
    allow: { 'gce/cannot-migrate': 'keysStayAsTheyAre' },
    machine: {
      machine_type: `n1-${token}`,
      guest_accelerator: [{ count: token }],
      scheduling: [{ max_run_duration: [{ seconds: 60 }], node_affinities: [{ values: token }] }],
    },
  });
  expect(resource.hostward_gce_fleet_policy.fleet).toEqual({
    project: 'demo',
    labels: '${tomap(var.given)}',
    zones: token,
    host_error_timeout: '90',
    count: 1,
  });
  expect(warnings).toEqual([]);
});

test('an iterator, and a data source whose machine is a token, wait for the plan', () => {
  const { resource, data } = synthesise((stack) => {
    const vms = TerraformIterator.fromList(['a', 'b']);
    const advice = new yandex.Recommendation(stack, 'advice', {
      platformId: new TerraformVariable(stack, 'platform', {}).stringValue,
    });
    new yandex.MaintenancePolicy(stack, 'policy', {
      forEach: vms,
      instance: vms.value,
      maintenancePolicy: advice.settings.maintenancePolicy,
    });
  });
  expect(data.hostward_yandex_recommendation.advice).toEqual({ platform_id: '${var.platform}' });
  expect(resource.hostward_yandex_maintenance_policy.policy).toMatchObject({
    instance: '${each.value}',
    maintenance_policy: '${data.hostward_yandex_recommendation.advice.settings.maintenance_policy}',
  });
});

test.each([
  [
    "a policy that a simulated VM's machine refuses",
    (stack) => {
      const vm = new gce.SimulatedInstance(stack, 'vm', { ...PLACE, machineType: 'a2-highgpu-1g' });
      new gce.MaintenancePolicy(stack, 'it', {
        instance: vm.id,
        machine: vm.machine,
        onHostMaintenance: 'MIGRATE',
      });
    },
    'onHostMaintenance: a2-highgpu-1g has a GPU and cannot live-migrate. Set it to "TERMINATE".',
  ],
  [
    'a bad value that is set after construction',
    (stack) => (new gce.MaintenancePolicy(stack, 'it', { instance }).hostErrorTimeout = '100s'),
    'hostErrorTimeout: The timeout must be 90 to 330 seconds',
  ],
  [
    'a misspelt argument',
    (stack) =>
      new yandex.MaintenancePolicy(stack, 'it', {
        instance: 'fhm0b28lgfp4tkoa3jl6',
        maintenancePolicie: 'RESTART',
      }),
    'maintenancePolicie: There is no such argument. Did you mean "maintenancePolicy"?',
  ],
  [
    'a fleet that selects by nothing',
    (stack) => new gce.FleetPolicy(stack, 'it', { project: 'demo', prefer: 'migrate' }),
    'labels: No label is given.',
  ],
])('%s stops the synth', (_, declare, message) => {
  expect(() => synthesise(declare)).toThrow(`[stack/it] ${message}`);
});

test('a waived error becomes an annotation', () => {
  const { warnings } = synthesise((stack) => {
    const allow = { 'gce/host-error-timeout': 'A preview feature.' };
    new gce.MaintenancePolicy(stack, 'it', { instance, hostErrorTimeout: 100, allow });
  });
  expect(warnings).toEqual([expect.stringContaining('Waived: "A preview feature."')]);
});
