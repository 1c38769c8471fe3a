/** A plugin that needs Node on PATH and nothing else: no checkout, and no installed package. */
import { cpSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { makeDirectory } from '../../make-directory';
import { HostwardError, messageOf } from '../../policy/errors';

/** What scripts/build.ts leaves beside the bundled command line. */
const PLUGINS = path.join(__dirname, 'plugins');
const LICENCES = 'THIRD-PARTY-LICENSES.txt';

const LAUNCHER = `#!/bin/sh
exec node "\${0%/*}/plugin.js" "$@"
`;

export interface Plugin {
  /** Its entry point's name in dist/plugins. */
  bundle: string;
  /** The name by which its engine looks for it. */
  executable: string;
}

function lmdbBinaries(platform: string): string {
  try {
    return path.dirname(createRequire(require.resolve('lmdb')).resolve(`@lmdb/lmdb-${platform}`));
  } catch {
    throw new HostwardError(
      `The package @lmdb/lmdb-${platform} is missing. Install hostward again, with its optional dependencies.`,
    );
  }
}

function copyLibraries(modules: string): void {
  for (const file of readdirSync(path.join(PLUGINS, 'libraries')))
    cpSync(path.join(PLUGINS, 'libraries', file), path.join(modules, path.parse(file).name, 'index.js'));

  // The Node-API builds alone: they load on every release of Node.
  const platform = `${process.platform}-${process.arch}`;
  const binaries = lmdbBinaries(platform);
  for (const file of readdirSync(binaries).filter((name) => name.includes('.napi.')))
    cpSync(path.join(binaries, file), path.join(modules, 'lmdb', 'prebuilds', platform, file));
}

function assemble({ bundle, executable }: Plugin, directory: string): void {
  cpSync(path.join(PLUGINS, `${bundle}.js`), path.join(directory, 'plugin.js'));
  cpSync(path.join(__dirname, LICENCES), path.join(directory, LICENCES));
  writeFileSync(path.join(directory, executable), LAUNCHER, { mode: 0o755 });
  // Else a project of ES modules in a folder above would decide how Node reads the plugin.
  writeFileSync(path.join(directory, 'package.json'), '{ "type": "commonjs" }\n');
  copyLibraries(path.join(directory, 'node_modules'));
}

/**
 * Makes `directory` hold the plugin and nothing else. A failure leaves an earlier copy as it was. The files
 * depend only on the release and the platform, so a lock file's checksum holds from machine to machine.
 */
export function installPlugin(plugin: Plugin, directory: string): void {
  let staging: string | undefined;
  try {
    makeDirectory(path.dirname(directory));
    staging = mkdtempSync(path.join(path.dirname(directory), '.staging-'));
    const draft = path.join(staging, 'plugin');
    assemble(plugin, draft);
    rmSync(directory, { recursive: true, force: true });
    renameSync(draft, directory);
  } catch (error) {
    if (error instanceof HostwardError) throw error;
    throw new HostwardError(`Could not install the plugin in ${directory}: ${messageOf(error)}`);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
  }
}
