import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { TerraformProviderGenerator } from '@cdktf/provider-generator/lib/get/generator/provider-generator';
import { CodeMaker } from 'codemaker';
import { build } from 'esbuild';
import { snippets } from '../../guest/support';
import { describeWith } from '../../support/engines';
import { ROOT, run, scratchDirectory } from '../../support/process';
import { Workspace } from '../../support/terraform';

const SOURCE = 'registry.terraform.io/hashicorp/google';
const TYPES = [
  'google_compute_instance',
  'google_compute_instance_template',
  'google_compute_instance_from_template',
];

/** CDKTF's own bindings of Google's real schema, for the few resources that the app uses. */
async function generateBindings(directory) {
  const workspace = new Workspace('terraform').configure('provider "google" {}');
  const { provider_schemas: all } = JSON.parse(
    (await run(workspace.binary, ['providers', 'schema', '-json'], await workspace.spawnOptions())).stdout,
  );
  const { provider, resource_schemas: resources } = all[SOURCE];
  const generator = new TerraformProviderGenerator(new CodeMaker(), {
    provider_versions: { [SOURCE]: '7.0.0' },
    provider_schemas: {
      [SOURCE]: {
        provider,
        resource_schemas: Object.fromEntries(TYPES.map((type) => [type, resources[type]])),
      },
    },
  });
  generator.generate({ name: 'google', source: SOURCE });
  await generator.save(directory);
}

describeWith(['terraform', 'google-provider-mirror'], "the Aspect, on Google's generated bindings", () => {
  const directory = scratchDirectory();
  beforeAll(async () => {
    await generateBindings(directory);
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
      'clone error gce/cannot-migrate',
      'web warn check/vm-overrides-policy',
      'second error hostward/two-owners',
    ]);
    expect(sound).toEqual({ annotations: [] });
    expect(waived).toEqual({ annotations: ['trainer warn gce/cannot-migrate'] });
    expect(strict.annotations).toEqual(['vm error gce/unknown-machine-type']);
  });
});
