import { writeFileSync } from 'node:fs';
import { describeWith } from '../../support/engines';
import { describeEngines, testCloud, Workspace } from '../../support/terraform';

const N2 = { machineType: 'n2-standard-2' };

describeEngines("the engine's own features", (engine) => {
  test('count, for_each and two aliases, each with its own simulator', async () => {
    const [east, west] = [await testCloud(), await testCloud()];
    const ids = await east.addVms({ name: 'vm', ...N2, count: 2 });
    await west.addVms({ name: 'vm', ...N2, count: 2 });
    const workspace = new Workspace(engine).configure(`
      provider "hostward" { simulator = "${east.url}" }
      provider "hostward" {
        alias     = "west"
        simulator = "${west.url}"
      }
      locals { ids = ${JSON.stringify(ids)} }
      resource "hostward_gce_maintenance_policy" "east" {
        count              = 2
        instance           = local.ids[count.index]
        host_error_timeout = 90 + 30 * count.index
      }
      resource "hostward_gce_maintenance_policy" "west" {
        provider           = hostward.west
        for_each           = toset(local.ids)
        instance           = each.key
        host_error_timeout = "5m"
      }`);
    await workspace.apply();
    const timeouts = (cloud) =>
      Promise.all(ids.map(async (id) => (await cloud.read(id)).scheduling.hostErrorTimeoutSeconds));
    expect([await timeouts(east), await timeouts(west)]).toEqual([
      [90, 120],
      [300, 300],
    ]);
    await workspace.expectEmptyPlan();
  });

  test('values that are unknown in the plan are judged at apply, before any write', async () => {
    const cloud = await testCloud();
    const instance = await cloud.addVm({ name: 'vm', machineType: 'e2-medium' });
    const workspace = new Workspace(engine, cloud).configure(`
      resource "terraform_data" "later" {
        input = { instance = "${instance}", action = "TERMINATE", type = "e2-medium", gpus = 0 }
      }
      resource "hostward_gce_maintenance_policy" "vm" {
        instance            = "\${terraform_data.later.output.instance}"
        on_host_maintenance = upper(terraform_data.later.output.action)
        host_error_timeout  = "2m"
        machine = {
          machine_type      = terraform_data.later.output.type
          guest_accelerator = [{ count = terraform_data.later.output.gpus }]
          scheduling        = []
        }
      }
      data "hostward_gce_recommendation" "vm" { machine_type = terraform_data.later.output.type }
      output "action" { value = data.hostward_gce_recommendation.vm.outcome.maintenance.action }`);
    expect(await workspace.plan()).toMatchObject({ code: 0, warnings: [] });
    await expect(workspace.apply()).rejects.toThrow(/^on_host_maintenance: e2-medium/);
    expect(await cloud.writes()).toEqual([]);

    workspace.edit('"TERMINATE"', '"MIGRATE"');
    await workspace.apply();
    expect((await cloud.read('vm')).scheduling.hostErrorTimeoutSeconds).toBe(120);
    expect(workspace.outputs()).toEqual({ action: 'migrate' });
    await workspace.expectEmptyPlan();
  });

  test("machine takes a value shaped like the Yandex provider's whole VM", async () => {
    const workspace = new Workspace(engine).configure(`
      locals {
        vm = {
          id                = "fhm0b28lgfp4tkoa3jl6"
          name              = "trainer"
          platform_id       = "gpu-standard-v3"
          resources         = tolist([{ cores = 28, memory = 119, gpus = 1, core_fraction = 100 }])
          scheduling_policy = tolist([{ preemptible = false }])
          placement_policy  = tolist([{ placement_group_id = "", host_affinity_rules = [] }])
          local_disk        = []
          metadata          = { user-data = sensitive("secret") }
          maintenance_policy       = "unspecified"
          maintenance_grace_period = ""
        }
      }
      resource "hostward_yandex_maintenance_policy" "vm" {
        instance           = local.vm.id
        machine            = local.vm
        maintenance_policy = "MIGRATE"
      }`);
    const { errors } = await workspace.validate();
    expect(errors).toMatchObject([{ text: expect.stringMatching(/^maintenance_policy: gpu-standard-v3/) }]);
  });

  test('import blocks generate a configuration that plans no change, for every resource', async () => {
    const cloud = await testCloud();
    const fleet = { labels: { tier: 'web' } };
    const ids = {
      gce: await cloud.addVm({ name: 'a', machineType: 'a2-highgpu-1g', hostErrorTimeout: 120 }),
      yandex: await cloud.addVm({ name: 'b', platformId: 'standard-v3' }),
    };
    await cloud.addVms({ name: 'c', ...N2, ...fleet }, { name: 'd', platformId: 'standard-v3', ...fleet });
    const imports = Object.entries(ids).flatMap(([name, id]) => [
      [`hostward_${name}_maintenance_policy.found`, id],
      [`hostward_${name}_simulated_instance.found`, id],
      [`hostward_${name}_fleet_policy.found`, 'demo/tier=web'],
    ]);
    const workspace = new Workspace(engine, cloud).configure(
      imports.map(([to, id]) => `import {\n to = ${to}\n id = "${id}"\n}\n`).join(''),
    );
    const { errors, changes } = await workspace.plan('-generate-config-out=generated.tf');
    expect({ errors, changes }).toEqual({
      errors: [],
      changes: Object.fromEntries(imports.map(([to]) => [to, 'import'])),
    });
    expect(workspace.read('generated.tf')).toMatch(/host_error_timeout\s+= "2m"/);
    await workspace.apply();
    await workspace.expectEmptyPlan();
    expect(await cloud.writes()).toEqual([]);
  });

  test('a saved plan writes what it showed, though the fleet has changed since', async () => {
    const cloud = await testCloud();
    await cloud.addVms({ name: 'old', ...N2, count: 2 });
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_fleet_policy" "all" {
        project            = "demo"
        all                = true
        host_error_timeout = "90s"
      }`);
    await workspace.apply();
    workspace.edit('90s', '2m');
    await workspace.plan('-out=saved');
    await cloud.addVm({ name: 'new', ...N2 });
    await cloud.delete('old-2');
    await cloud.change('old-1', { automaticRestart: false });

    await workspace.apply('saved');
    expect((await cloud.read('old-1')).scheduling).toMatchObject({
      hostErrorTimeoutSeconds: 120,
      automaticRestart: false,
    });
    expect((await cloud.read('new')).scheduling.hostErrorTimeoutSeconds).toBeUndefined();
    expect((await workspace.plan()).changes).toEqual({ 'hostward_gce_fleet_policy.all': 'update' });
  });

  test('a saved plan for a VM that has changed since is refused if it creates, and applies if it updates', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_maintenance_policy" "vm" {
        instance           = "${await cloud.addVm({ name: 'vm', ...N2 })}"
        host_error_timeout = "90s"
      }`);
    await workspace.plan('-out=saved');
    await cloud.change('vm', { automaticRestart: false });
    await expect(workspace.apply('saved')).rejects.toThrow('inconsistent final plan');
    expect(await cloud.writes()).toEqual([]);

    await workspace.apply();
    workspace.edit('90s', '2m');
    await workspace.plan('-out=saved');
    await cloud.change('vm', { automaticRestart: true });
    await workspace.apply('saved');
    expect((await cloud.read('vm')).scheduling).toMatchObject({
      automaticRestart: true,
      hostErrorTimeoutSeconds: 120,
    });
    await workspace.expectEmptyPlan();
  });

  test('a replacement is not taken for a second owner of the VM', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_maintenance_policy" "vm" {
        instance          = "${await cloud.addVm({ name: 'vm', ...N2 })}"
        automatic_restart = false
        lifecycle { create_before_destroy = true }
      }`);
    await workspace.apply();
    const { changes } = await workspace.apply('-replace=hostward_gce_maintenance_policy.vm');
    expect(changes).toEqual({ 'hostward_gce_maintenance_policy.vm': 'replace' });
    expect((await cloud.read('vm')).scheduling.automaticRestart).toBe(false);
  });

  test('state with other attributes is upgraded, and state from a later release is refused', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_maintenance_policy" "vm" {
        instance = "${await cloud.addVm({ name: 'vm', ...N2 })}"
        machine  = { machine_type = "n2-standard-2" }
      }`);
    await workspace.apply();
    const state = JSON.parse(workspace.read('terraform.tfstate'));
    const [stored] = state.resources[0].instances;
    const store = () => writeFileSync(workspace.path('terraform.tfstate'), JSON.stringify(state));

    Object.assign(stored.attributes, { retired: 1, allow: undefined, outcome: undefined });
    Object.assign(stored.attributes.machine, { retired: 1, zone: undefined });
    delete stored.private;
    store();
    await workspace.expectEmptyPlan();

    stored.schema_version += 1;
    store();
    expect((await workspace.plan()).errors).toMatchObject([{ text: expect.stringMatching(/newer|later/) }]);
  });
});

describeWith(['terraform'], 'a large state', () => {
  test('a fleet of 10,000 hits no limit on the size of a message', async () => {
    const cloud = await testCloud({ serve: true, logsRequests: false });
    await cloud.addVms({ name: 'vm', ...N2, count: 10_000 });
    const workspace = new Workspace('terraform', cloud).configure(`
      resource "hostward_gce_fleet_policy" "all" {
        project = "demo"
        all     = true
        prefer  = "migrate"
      }
      output "count" { value = hostward_gce_fleet_policy.all.member_count }`);
    await workspace.apply();
    expect(workspace.outputs()).toEqual({ count: 10_000 });
    await workspace.expectEmptyPlan();
  });
});
