import { readFileSync } from 'node:fs';
import path from 'node:path';
import { snippets } from '../../support/docs';
import { ROOT } from '../../support/process';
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

  test("terraform-yandex, whose fleet is the README's", async () => {
    const { workspace, cloud } = await applied('terraform-yandex');
    expect(workspace.outputs().db).toContain('restarts after 60s');
    expect(await cloud.read('db')).toMatchObject({ maintenancePolicy: 'RESTART' });
    expect(await cloud.read('loader')).toMatchObject({ maintenanceGracePeriod: '60s' });
    expect(await cloud.read('trainer')).toMatchObject({ maintenanceGracePeriod: '3600s' });

    const [fleet] = /^resource "hostward_yandex_fleet_policy"[^]*?^}/m.exec(
      readFileSync(workspace.path('main.tf'), 'utf8'),
    );
    workspace.edit(fleet, snippets('../README.md', 'hcl')[0]);
    await workspace.expectEmptyPlan();

    await workspace.destroy();
    await expect(cloud.read('db')).rejects.toThrow('db');
  });
});

test.each([
  ['terraform.md', 'hcl', 'terraform-gce/main.tf'],
  ['official-providers.md', 'hcl', 'terraform-google/main.tf'],
  ['cdktf.md', 'ts', 'cdktf/main.ts'],
])('each snippet of %s is part of an example that a test runs', (page, language, example) => {
  const unindented = (text) => text.replace(/^ +/gm, '');
  const source = unindented(readFileSync(path.join(ROOT, 'examples', example), 'utf8'));
  expect(snippets(page, language).length).toBeGreaterThan(1);
  for (const snippet of snippets(page, language)) expect(source).toContain(unindented(snippet));
});
