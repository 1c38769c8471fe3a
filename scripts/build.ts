import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import manifest from '../package.json';
import { writeLicences } from './licences';
import { ROOT } from './root';

const ENTRY_POINTS: Record<string, string> = {
  index: 'sdk/index.ts',
  pulumi: 'sdk/pulumi/index.ts',
  'pulumi-provider': 'provider/pulumi/dynamic.ts',
  cdktf: 'sdk/cdktf/index.ts',
  'policy-pack': 'sdk/policy-pack/index.ts',
  testing: 'sdk/testing/index.ts',
  watch: 'sdk/watch/index.ts',
  cli: 'provider/cli/main.ts',
};

/** What `hostward install` copies out of the package. */
const PLUGINS: Record<string, string> = {
  terraform: 'provider/terraform/main.ts',
  pulumi: 'provider/pulumi/plugin/main.ts',
};

const LIBRARIES = Object.keys(manifest.dependencies);

/** Large, and seldom needed. Node would parse them at every start, so each is a file beside the bundles. */
const SELDOM_NEEDED = ['jose', 'prom-client', 're2js', 'yaml'];

const seldomNeededBeside: Plugin = {
  name: 'seldom-needed',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${SELDOM_NEEDED.join('|')})$`) }, ({ path }) => ({
      path: `./libraries/${path}.js`,
      external: true,
    }));
  },
};

const entryPointsOf = (libraries: string[]): Record<string, string> =>
  Object.fromEntries(libraries.map((name) => [name, require.resolve(name)]));

const COMPACT: BuildOptions = { minifyWhitespace: true, minifySyntax: true };

const bundles: Promise<{ metafile: Metafile }>[] = [];

// Start-up is most of what a plan costs, so each entry point is one file with its libraries inside.
function bundle(outdir: string, entryPoints: Record<string, string>, options?: BuildOptions): void {
  const building = build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    supported: { 'dynamic-import': false },
    external: [...LIBRARIES, ...Object.keys(manifest.peerDependencies)],
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  bundles.push(building);
}

bundle('dist', ENTRY_POINTS, { plugins: [seldomNeededBeside] });
bundle('dist/libraries', entryPointsOf(SELDOM_NEEDED), COMPACT);
// The watcher that is copied to a VM is one file.
bundle('dist', { 'hostward-watch': 'provider/cli/guest/standalone.ts' });
// The fork has CDKTF's interface under another name.
bundle('dist', { cdktn: 'sdk/cdktf/index.ts' }, { alias: { cdktf: 'cdktn' } });

// An engine starts a plugin several times a run, and Terraform checksums each of its files. So a plugin is
// small, and has beside it, as one file each, the libraries that are otherwise installed or seldom needed.
// lmdb is pinned in package.json: its code is bundled here, and its binary is taken from the installed package.
const BESIDE_PLUGINS = [...LIBRARIES, 'jose', 're2js'];
bundle('dist/plugins', PLUGINS, { ...COMPACT, external: BESIDE_PLUGINS });
bundle('dist/plugins/libraries', entryPointsOf(BESIDE_PLUGINS), { ...COMPACT, external: [] });

void Promise.all(bundles).then((built) => writeLicences(built.map(({ metafile }) => metafile)));

// The simulator's page, which its server reads from beside the bundles.
void build({
  absWorkingDir: ROOT,
  entryPoints: ['index.html', 'main.ts', 'style.css', 'icon.svg'].map(
    (file) => `provider/simulator/page/browser/${file}`,
  ),
  outdir: 'dist/page',
  bundle: true,
  loader: { '.html': 'copy', '.svg': 'copy' },
  target: 'es2023',
  logLevel: 'warning',
});
