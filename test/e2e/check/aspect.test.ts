import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { snippets } from '../../support/docs';
import { generateGoogleBindings } from '../../support/cdktf';
import { describeWith } from '../../support/engines';
import { ROOT, run, scratchDirectory } from '../../support/process';

describeWith(['terraform', 'google-provider-mirror'], "the Aspect, on Google's generated bindings", () => {
  const directory = scratchDirectory();
  beforeAll(async () => {
    await generateGoogleBindings(directory);
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(directory, 'node_modules'));
    writeFileSync(
      path.join(directory, 'manual.js'),
      `module.exports = (stack) => { ${snippets('check.md', 'js')[1]} };`,
    );
  });

  /** The same app on either core. */
  async function synthesise(core) {
    const outfile = path.join(directory, `${core}.cjs`);
    const entryPoints = [path.join(__dirname, 'fixtures/app.cjs')];
    const alias = {
      cdktf: core,
      'hostward/cdktf': path.join(ROOT, `dist/${core}.js`),
      google: path.join(directory, 'providers/google'),
      manual: path.join(directory, 'manual.js'),
    };
    await build({ entryPoints, outfile, alias, bundle: true, platform: 'node', packages: 'external' });
    const { stdout, stderr } = await run(process.execPath, [outfile], { cwd: directory });
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  }

  test.each(['cdktf', 'cdktn'])('stops a synth on errors, and annotates the rest, under %s', async (core) => {
    const { faulty, sound, waived, strict } = await synthesise(core);
    expect(faulty.stopped).toContain('a2-highgpu-1g has a GPU and cannot live-migrate');
    expect(faulty.annotations).toEqual([
      'trainer error gce/cannot-migrate',
      'spot error gce/spot-cannot-restart',
      'spot error gce/provisioning-model',
      'overridden error gce/must-migrate',
      'late warn check/not-judged',
      'dynamic warn check/not-judged',
      'nested warn check/not-judged',
      'clone error gce/cannot-migrate',
      'web warn check/vm-overrides-policy',
      'second error hostward/two-owners',
    ]);
    expect(sound).toEqual({ annotations: [] });
    expect(waived).toEqual({ annotations: ['trainer warn gce/cannot-migrate'] });
    expect(strict.annotations).toEqual(['vm error gce/unknown-machine-type']);
  });
});
