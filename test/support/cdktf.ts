import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { TerraformProviderGenerator } from '@cdktf/provider-generator/lib/get/generator/provider-generator';
import { CodeMaker } from 'codemaker';
import { ROOT, run, scratchDirectory } from './process';
import { Workspace } from './terraform';

/** An empty project that has hostward and both of CDKTF's cores installed. */
export function appDirectory() {
  const app = scratchDirectory();
  const modules = path.join(app, 'node_modules');
  mkdirSync(modules);
  symlinkSync(ROOT, path.join(modules, 'hostward'));
  for (const name of ['cdktf', 'cdktn', 'constructs', '@types'])
    symlinkSync(path.join(ROOT, 'node_modules', name), path.join(modules, name));
  return app;
}

const SOURCE = 'registry.terraform.io/hashicorp/google';
const TYPES = [
  'google_compute_instance',
  'google_compute_instance_template',
  'google_compute_instance_from_template',
];

/** CDKTF's own bindings of Google's real schema, for the few resources that the tests use. */
export async function generateGoogleBindings(directory) {
  const workspace = new Workspace('terraform').configure('provider "google" {}');
  const { provider_schemas: all } = JSON.parse(
    (await run(workspace.binary, ['providers', 'schema', '-json'], await workspace.spawnOptions())).stdout,
  );
  const { provider, resource_schemas: resources } = all[SOURCE];
  const generator = new TerraformProviderGenerator(new CodeMaker(), {
    provider_schemas: {
      [SOURCE]: {
        provider,
        resource_schemas: Object.fromEntries(TYPES.map((type) => [type, resources[type]])),
      },
    },
  });
  generator.generate({ name: 'google', source: SOURCE, version: '~> 7.0' });
  await generator.save(directory);
}
