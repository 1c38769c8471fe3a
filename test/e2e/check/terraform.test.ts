import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { startCloud } from '../../../sdk/testing';
import { linesOf } from '../../check/support';
import { snippets } from '../../support/docs';
import { describeWith } from '../../support/engines';
import { CLI, hostward, run } from '../../support/process';
import { describeEngines, REQUIRE_HOSTWARD, Workspace } from '../../support/terraform';

const IMAGE = 'projects/debian-cloud/global/images/debian-12';

const google = (url) => `provider "google" {
  project                 = "demo"
  zone                    = "us-central1-a"
  access_token            = "dummy"
  compute_custom_endpoint = "${url}/compute/v1/"
  universe_domain         = "sim.invalid"
}`;

const instance = (name, machineType, more = '') => `resource "google_compute_instance" "${name}" {
  name         = "${name}"
  machine_type = "${machineType}"
  boot_disk {
    initialize_params { image = "${IMAGE}" }
  }
  network_interface { network = "default" }
  ${more}
}\n`;

let cloud;
beforeAll(async () => (cloud = await startCloud({ serve: true })));
afterAll(() => cloud.close());

function workspaceOf(engine, body) {
  const workspace = new Workspace(engine, { simulator: cloud.url }).configure(body);
  writeFileSync(workspace.path('google.tf'), google(cloud.url));
  return workspace;
}

async function checked(workspace, ...file) {
  const { stdout, stderr } = await hostward(['check', '-', '--format', 'json'], {
    input: (await workspace.run('show', '-json', ...file)).stdout,
  });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

async function planned(workspace) {
  const { code, output } = await workspace.run('plan', '-out', 'plan.tfplan');
  expect({ code, output }).toMatchObject({ code: 0 });
  return checked(workspace, 'plan.tfplan');
}

describeEngines(
  'check',
  (engine) => {
    test("finds what Google's provider plans without a word", async () => {
      const workspace = workspaceOf(engine, readFileSync(path.join(__dirname, 'fixtures/google.tf'), 'utf8'));
      mkdirSync(workspace.path('recommended'));
      writeFileSync(
        workspace.path('recommended/main.tf'),
        REQUIRE_HOSTWARD + snippets('recommend.md', 'hcl')[0],
      );
      const report = await planned(workspace);
      const cannotMigrate = (address) => `google_compute_${address} gce/cannot-migrate on_host_maintenance`;
      expect(linesOf(report).sort()).toEqual(
        [
          ...['cards[1]', 'dynamic["none"]', 'no_block["gpu"]', 'no_block["secret"]', 'nullable'].map(
            (name) => cannotMigrate(`instance.${name}`),
          ),
          cannotMigrate('instance_from_template.migrates'),
          'google_compute_instance_from_template.resized gce/must-migrate on_host_maintenance',
          'google_compute_region_instance_template.ssd gce/local-ssd-data-lost on_host_maintenance',
          'google_compute_instance.spot check/vm-overrides-policy automatic_restart',
          'module.deferred.google_compute_instance.worker check/not-judged',
          'hostward_gce_maintenance_policy.first gce/spot-cannot-restart automatic_restart',
          'hostward_gce_maintenance_policy.second hostward/two-owners instance',
          ...['.dynamic["late"]', '.dynamic["set"]', '.late', '_from_template.elsewhere'].map(
            (name) => `google_compute_instance${name} check/not-judged`,
          ),
        ].sort(),
      );
      expect(JSON.stringify(report)).not.toContain('g2-standard-48');

      const binary = await hostward(['check', workspace.path('plan.tfplan')]);
      expect(binary).toMatchObject({ code: 2, stderr: expect.stringMatching(/binary plan.*\n.*show -json/) });
    });
  },
  ['google-provider-mirror'],
);

describeWith(['terraform', 'google-provider-mirror'], 'the manual', () => {
  test('its commands print what it shows, and its CI recipe passes with its waivers', async () => {
    const workspace = workspaceOf(
      'terraform',
      instance('trainer', 'a2-highgpu-1g') + instance('web', 'e2-medium'),
    );
    writeFileSync(workspace.path('waivers.yaml'), snippets('check.md', 'yaml')[0]);
    const prelude = `set -e; hostward() { node "${CLI}" "$@"; }; terraform() { "${workspace.binary}" "$@"; }\n`;
    const options = await workspace.spawnOptions();
    const [first, recipe] = snippets('check.md', 'sh');

    const { code, stdout } = await run('sh', ['-c', prelude + first], options);
    expect(code).toBe(1);
    expect(stdout).toContain(snippets('check.md', 'text')[0]);
    expect(await run('sh', ['-c', prelude + recipe], options)).toMatchObject({ code: 0 });
    expect(JSON.parse(workspace.read('hostward.sarif')).runs[0].results).toMatchObject([
      { suppressions: [{}] },
    ]);
  });

  test("a recommendation and explain's snippet make a VM that the cloud takes, and check sees its replacement", async () => {
    const explained = await hostward(['explain', 'a2-highgpu-1g', '--format', 'json']);
    const pasted = instance(
      'trainer',
      'a2-highgpu-1g',
      JSON.parse(explained.stdout).setting.snippets.terraform,
    );
    const workspace = workspaceOf('terraform', snippets('recommend.md', 'hcl')[0] + pasted);
    await workspace.apply();
    expect((await cloud.read('worker')).scheduling).toMatchObject({
      onHostMaintenance: 'TERMINATE',
      automaticRestart: true,
    });
    expect(await checked(workspace)).toMatchObject({ findings: [], vms: { total: 2, judged: 2 } });

    const log = await workspace.run('plan', '-json', '-var', 'spot=true', '-out', 'plan.tfplan');
    expect((await hostward(['check', '-'], { input: log.stdout })).stderr).toContain(
      'log of `terraform plan -json`',
    );
    expect(linesOf(await checked(workspace, 'plan.tfplan'))).toEqual(
      ['preemptible', 'provisioning_model'].map(
        (name) => `google_compute_instance.worker gce/change-replaces-vm ${name}`,
      ),
    );
  });
});
