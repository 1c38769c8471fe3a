import { describeEngines, exampleWorkspace, testCloud } from '../../support/terraform';

describeEngines('the examples', (engine) => {
  async function applied(name) {
    const workspace = exampleWorkspace(engine, name, { simulator: '' });
    await workspace.apply();
    await workspace.expectEmptyPlan();
    return { workspace, cloud: await testCloud({ directory: workspace.path('.hostward') }) };
  }

  test('terraform-gce', async () => {
    const { workspace, cloud } = await applied('terraform-gce');
    expect(workspace.outputs()).toEqual({
      trainer: expect.stringContaining('restarts after 1h'),
      web_vms: 2,
    });
    expect((await cloud.read('trainer')).scheduling).toMatchObject({ hostErrorTimeoutSeconds: 120 });
    expect((await cloud.read('web-2')).scheduling).toMatchObject({ hostErrorTimeoutSeconds: 90 });

    workspace.edit('= "TERMINATE"', '= "MIGRATE"');
    expect((await workspace.plan()).errors).toMatchObject([{ text: expect.stringContaining('has a GPU') }]);
    workspace.edit('= "MIGRATE"', '= "TERMINATE"');

    await workspace.destroy();
    await expect(cloud.read('trainer')).rejects.toThrow('trainer');
  });

  test('terraform-yandex', async () => {
    const { workspace, cloud } = await applied('terraform-yandex');
    expect(workspace.outputs().db).toContain('restarts after 60s');
    expect(await cloud.read('db')).toMatchObject({ maintenancePolicy: 'RESTART' });
    expect(await cloud.read('loader')).toMatchObject({ maintenanceGracePeriod: '60s' });
    expect(await cloud.read('trainer')).toMatchObject({ maintenanceGracePeriod: '3600s' });
    await workspace.destroy();
    await expect(cloud.read('db')).rejects.toThrow('db');
  });
});
