import { describeEngines, testCloud, Workspace } from '../../support/terraform';

const VMS = 'projects/demo/zones/us-central1-a/instances';
const containing = expect.stringContaining;
const byLine = (diagnostics) => diagnostics.toSorted((a, b) => a.line - b.line);

describeEngines('findings', (engine) => {
  test('validate reports, all at once and each on its line, what the configuration alone shows', async () => {
    const workspace = new Workspace(engine).configure(`
      resource "hostward_gce_maintenance_policy" "a" {
        instance            = "${VMS}/a"
        machine             = { machine_type = "a2-highgpu-1g" }
        on_host_maintenance = "MIGRATE"
        host_error_timeout  = 100
      }
      resource "hostward_yandex_maintenance_policy" "b" {
        instance           = "fhm0b28lgfp4tkoa3jl6"
        maintenance_policy = "reboot"
      }
      data "hostward_gce_recommendation" "c" {
        machine_type = "n2-standard-4"
        gpus         = 0.1
      }`);
    expect(byLine((await workspace.validate()).errors)).toMatchObject([
      {
        line: 4,
        text: 'on_host_maintenance: a2-highgpu-1g has a GPU and cannot live-migrate. Set it to "TERMINATE". (gce/cannot-migrate)',
      },
      { line: 5, text: containing('host_error_timeout: ') },
      { line: 9, text: containing('"reboot" is not a value of this field') },
      { line: 13, text: containing('gpus: ') },
    ]);
  });

  test('plan reports what only the live VM shows, on its line', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_maintenance_policy" "a" {
        instance            = "${await cloud.addVm({ name: 'a', machineType: 'e2-medium' })}"
        on_host_maintenance = "TERMINATE"
      }`);
    expect(await workspace.validate()).toEqual({ errors: [], warnings: [] });
    expect((await workspace.plan()).errors).toMatchObject([{ line: 3, text: containing('e2-medium') }]);
  });

  test('a policy that its VM has come to refuse is destroyed without a refresh', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_maintenance_policy" "a" {
        instance            = "${await cloud.addVm({ name: 'a', machineType: 'n2-standard-2' })}"
        on_host_maintenance = "MIGRATE"
      }`);
    await workspace.apply();
    await cloud.delete('a');
    await cloud.addVm({ name: 'a', machineType: 'g2-standard-4' });
    const { changes } = await workspace.apply('-destroy', '-refresh=false');
    expect(changes).toEqual({ 'hostward_gce_maintenance_policy.a': 'delete' });
  });

  test('a warning and a waived error are shown, and block nothing', async () => {
    const cloud = await testCloud();
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_yandex_maintenance_policy" "a" {
        instance                 = "${await cloud.addVm({ name: 'a', platformId: 'standard-v3' })}"
        maintenance_policy       = "RESTART"
        maintenance_grace_period = 0
      }
      resource "hostward_gce_maintenance_policy" "b" {
        instance           = "${await cloud.addVm({ name: 'b', machineType: 'n2-standard-2' })}"
        host_error_timeout = 100
        allow              = { "gce/host-error-timeout" = "a preview feature" }
      }`);
    const { code, warnings } = await workspace.plan();
    expect(code).toBe(0);
    expect(byLine(warnings)).toMatchObject([
      { line: 4, text: containing('(yandex/') },
      // The engine validates twice. The plan adds no third copy.
      { line: 8, text: containing('Waived: "a preview feature".') },
      { line: 8 },
    ]);
  });

  test('a new fleet names each VM that it will change, and later its diff does', async () => {
    const cloud = await testCloud();
    await cloud.addVms({ name: 'web', machineType: 'n2-standard-2', count: 2 });
    const workspace = new Workspace(engine, cloud).configure(`
      resource "hostward_gce_fleet_policy" "all" {
        project = "demo"
        all     = true
        prefer  = "restart"
      }`);
    const [{ text }] = (await workspace.plan()).warnings;
    expect(text).toMatch(/2 VMs\.\s+web-1 .*MIGRATE -> TERMINATE\n {2}web-2 .*MIGRATE -> TERMINATE$/);

    await workspace.apply();
    await cloud.change('web-2', { onHostMaintenance: 'MIGRATE' });
    const { stdout } = await workspace.run('plan');
    expect(stdout).toMatch(
      /~ "web-2 \(\d+\)" = "on_host_maintenance=MIGRATE.* -> "on_host_maintenance=TERMINATE/,
    );
    expect(stdout).not.toContain('Warning');
  });

  test('a simulator that is not known until apply is refused, not taken for the real cloud', async () => {
    const workspace = new Workspace(engine).configure(`
      resource "terraform_data" "later" {}
      provider "hostward" {
        simulator = terraform_data.later.id
      }
      resource "hostward_gce_maintenance_policy" "a" {
        instance = "${VMS}/a"
      }`);
    expect((await workspace.plan()).errors).toMatchObject([
      { line: 3, text: containing('not known until apply') },
    ]);
  });
});
