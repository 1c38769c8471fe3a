import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { ROOT, run } from '../../support/process';
import { appDirectory } from '../../support/cdktf';
import { describeEngines, testCloud, Workspace } from '../../support/terraform';

const EXAMPLE = readFileSync(path.join(ROOT, 'examples/cdktf/main.ts'), 'utf8');

describeEngines('the CDKTF example', (engine) => {
  const core = engine === 'tofu' ? 'cdktn' : 'cdktf';

  test(`is synthesised by ${core}, applied, planned empty and destroyed`, async () => {
    const app = appDirectory();
    const source = EXAMPLE.replaceAll("cdktf'", `${core}'`);
    writeFileSync(path.join(app, 'main.js'), transformSync(source, { loader: 'ts', format: 'cjs' }).code);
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
