import { describeEngines, exampleWorkspace, testCloud } from '../../support/terraform';

const WEB_TYPE = 'machine_type = "n1-standard-4"';
const IGNORED = 'ignore_changes = [scheduling[0].on_host_maintenance, scheduling[0].automatic_restart]';

// Google's provider takes five seconds over each new VM, so the tests follow one deployment.
function beside(engine) {
  let cloud, workspace;

  async function planWith(before, after) {
    workspace.edit(before, after);
    try {
      return await workspace.plan();
    } finally {
      workspace.edit(after, before);
    }
  }

  beforeAll(async () => {
    cloud = await testCloud();
    const env = { TF_VAR_simulator: cloud.url, HTTPS_PROXY: 'http://127.0.0.1:1' };
    workspace = exampleWorkspace(engine, 'terraform-google', { env });
  });

  test('one apply gives each VM its policy, and then neither provider has anything to change', async () => {
    expect((await workspace.apply()).warnings).toEqual([]);
    expect((await cloud.read('web')).scheduling).toMatchObject({
      onHostMaintenance: 'MIGRATE',
      hostErrorTimeoutSeconds: 90,
    });
    expect((await cloud.read('trainer')).scheduling).toMatchObject({
      onHostMaintenance: 'TERMINATE',
      automaticRestart: false,
    });
    expect(workspace.outputs().outcomes.trainer).toContain('stays stopped');
    await workspace.expectEmptyPlan();
  });

  test("without ignore_changes, Google's provider would undo the policy, but in place", async () => {
    const { changes } = await planWith(IGNORED, 'ignore_changes = []');
    expect(changes).toMatchObject({ 'google_compute_instance.trainer': 'update' });
    expect(Object.values(changes)).not.toContain('replace');
  });

  test('a GPU added to a VM that migrates fails the plan', async () => {
    const gpu = `${WEB_TYPE}\n  guest_accelerator {\n    type = "nvidia-tesla-t4"\n    count = 1\n  }`;
    const { errors } = await planWith(WEB_TYPE, gpu);
    expect(errors).toEqual([
      expect.objectContaining({
        address: 'hostward_gce_maintenance_policy.web',
        text: expect.stringMatching(/^on_host_maintenance: n1-standard-4 has a GPU.*gce\/cannot-migrate/),
      }),
    ]);
  });

  test('a change to a machine type with a GPU names the steps to take', async () => {
    workspace.edit('on_host_maintenance = "MIGRATE"', 'on_host_maintenance = "TERMINATE"');
    const { errors } = await planWith(WEB_TYPE, 'machine_type = "a2-highgpu-1g"');
    expect(errors.map(({ text }) => text)).toContainEqual(
      expect.stringContaining('first apply on_host_maintenance "TERMINATE" on the present machine'),
    );
  });

  test("a VM that Google's provider replaces has its policy again after the same apply", async () => {
    const before = await cloud.read('web');
    await workspace.apply('-replace=google_compute_instance.web');
    const after = await cloud.read('web');
    expect(after.id).not.toBe(before.id);
    expect(after.scheduling).toMatchObject({ onHostMaintenance: 'TERMINATE', hostErrorTimeoutSeconds: 90 });
    await workspace.expectEmptyPlan();
  });
}

describeEngines("beside Google's provider", beside, ['google-provider-mirror']);
