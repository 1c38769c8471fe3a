/** Installs the plugin among Pulumi's others, and says what else the engine needs to find it there. */
import { homedir, userInfo } from 'node:os';
import path from 'node:path';
import { name, version } from '../../../package.json';
import { printJson } from '../print';
import { installPlugin } from './bundle';
import type { InstallPulumiOptions } from './pulumi';

/** Pulumi asks the system for the user's home, and heeds `HOME` only for a user that the system does not know. */
function accountHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    return homedir();
  }
}

const SEARCHED = path.resolve(process.env.PULUMI_HOME || path.join(accountHome(), '.pulumi'), 'plugins');

function projectEntry(directory: string): string {
  return (
    'Pulumi does not search this directory by itself. Add this to Pulumi.yaml:\n\n' +
    `plugins:\n  providers:\n    - name: ${name}\n      path: ${JSON.stringify(directory)}`
  );
}

export function installPulumi({ dir = SEARCHED, format }: InstallPulumiOptions): void {
  const plugins = path.resolve(dir);
  const directory = path.join(plugins, `resource-${name}-v${version}`);
  const executable = `pulumi-resource-${name}`;
  installPlugin({ bundle: 'pulumi', executable }, directory);

  const steps = plugins === SEARCHED ? [] : [projectEntry(directory)];
  if (format === 'json') printJson({ name, version, directory, steps });
  else console.log([`Installed ${executable} ${version} in ${directory}.`, ...steps].join('\n\n'));
}
