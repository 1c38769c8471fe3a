import { existsSync } from 'node:fs';
import { build } from 'esbuild';
import manifest from '../package.json';
import { ROOT } from './root';

const ENTRY_POINTS: Record<string, string> = {
  index: 'sdk/index.ts',
  pulumi: 'sdk/pulumi/index.ts',
  'pulumi-provider': 'provider/pulumi/dynamic.ts',
  cdktf: 'sdk/cdktf/cdktf.ts',
  cdktn: 'sdk/cdktf/cdktn.ts',
  'policy-pack': 'sdk/policy-pack/index.ts',
  testing: 'sdk/testing/index.ts',
  watch: 'sdk/watch/index.ts',
  cli: 'provider/cli/main.ts',
};

// Start-up is most of what a plan costs, so each entry point is one file with its libraries inside.
void build({
  absWorkingDir: ROOT,
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, file]) => existsSync(file))),
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  logLevel: 'warning',
});
