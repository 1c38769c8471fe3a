import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { appDirectory, generateGoogleBindings } from '../../support/cdktf';
import { describeWith } from '../../support/engines';
import { ROOT, run } from '../../support/process';
import { describeEngines, testCloud, Workspace } from '../../support/terraform';

const EXAMPLE = readFileSync(path.join(ROOT, 'examples/cdktf/main.ts'), 'utf8');
const exampleOn = (core) => EXAMPLE.replaceAll("cdktf'", `${core}'`);

describeEngines('the CDKTF example', (engine) => {
  const core = engine === 'tofu' ? 'cdktn' : 'cdktf';

  test(`is synthesised by ${core}, applied, planned empty and destroyed`, async () => {
    const app = appDirectory();
    writeFileSync(
      path.join(app, 'main.js'),
      transformSync(exampleOn(core), { loader: 'ts', format: 'cjs' }).code,
    );
    expect(await run(process.execPath, ['main.js'], { cwd: app })).toMatchObject({ output: '', code: 0 });

    const workspace = new Workspace(engine, { directory: path.join(app, 'cdktf.out/stacks/maintenance') });
    await workspace.apply();
    const cloud = await testCloud({ directory: path.join(app, '.hostward') });
    expect((await cloud.read('trainer')).scheduling.hostErrorTimeoutSeconds).toBe(120);
    expect(await cloud.read('db')).toMatchObject({
      maintenancePolicy: 'RESTART',
      maintenanceGracePeriod: '60s',
    });
    expect((await workspace.run('output', '-raw', 'outcome')).stdout).toContain('restarts after 1h');

    await workspace.expectEmptyPlan();
    await workspace.destroy();
    await expect(cloud.read('trainer')).rejects.toThrow('trainer');
  });
});

test('the example compiles against the types of either core', async () => {
  const app = appDirectory();
  for (const core of ['cdktf', 'cdktn']) writeFileSync(path.join(app, `on-${core}.ts`), exampleOn(core));
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node16', '--types', 'node'];
  const tsc = [require.resolve('typescript/bin/tsc'), ...options, 'on-cdktf.ts', 'on-cdktn.ts'];
  expect(await run(process.execPath, tsc, { cwd: app })).toMatchObject({ output: '', code: 0 });
});

describeWith(['terraform', 'google-provider-mirror'], "a construct given Google's ComputeInstance", () => {
  const app = appDirectory();

  beforeAll(async () => {
    await generateGoogleBindings(app);
    const contents = `
      import { App, TerraformStack, TerraformVariable } from 'cdktf';
      import { gce, HostwardProvider } from 'hostward/cdktf';
      import { computeInstance, provider } from './providers/google';

      const [simulator, machineType] = process.argv.slice(2);
      const app = new App();
      const stack = new TerraformStack(app, 'stack');
      new HostwardProvider(stack, 'hostward', { simulator });
      new provider.GoogleProvider(stack, 'google', {
        project: 'demo',
        zone: 'us-central1-a',
        accessToken: 'simulated',
        computeCustomEndpoint: simulator + '/compute/v1/',
        universeDomain: 'sim.invalid',
      });
      const vm = new computeInstance.ComputeInstance(stack, 'vm', {
        name: 'vm',
        machineType: machineType ?? new TerraformVariable(stack, 'type', {}).stringValue,
        bootDisk: { initializeParams: { image: 'projects/debian-cloud/global/images/debian-12' } },
        networkInterface: [{ network: 'default' }],
      });
      new gce.MaintenancePolicy(stack, 'policy', { instance: vm.id, machine: vm, onHostMaintenance: 'MIGRATE' });
      app.synth();`;
    const outfile = path.join(app, 'main.js');
    buildSync({
      stdin: { contents, resolveDir: app },
      outfile,
      bundle: true,
      platform: 'node',
      packages: 'external',
    });
  });

  test('judges its machine at synth, or at plan if that is a token', async () => {
    const { url } = await testCloud();
    const synthesise = (...args) => run(process.execPath, ['main.js', url, ...args], { cwd: app });
    expect((await synthesise('g2-standard-4')).stderr).toContain(
      '[stack/policy] onHostMaintenance: g2-standard-4',
    );

    expect(await synthesise()).toMatchObject({ output: '', code: 0 });
    const directory = path.join(app, 'cdktf.out/stacks/stack');
    const workspace = new Workspace('terraform', { directory, env: { HTTPS_PROXY: 'http://127.0.0.1:1' } });
    const { errors } = await workspace.plan('-var=type=g2-standard-4');
    expect(errors).toMatchObject([{ text: expect.stringMatching(/^on_host_maintenance: g2-standard-4/) }]);
  });
});
