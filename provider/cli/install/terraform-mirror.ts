/** Installs the provider in a filesystem mirror, and says what else the engines need to find it there. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { version } from '../../../package.json';
import { PROVIDER_SOURCE } from '../../terraform/address';
import { printJson } from '../print';
import { installPlugin } from './bundle';
import type { InstallTerraformOptions } from './terraform';

const USER_DIRECTORY = path.join(homedir(), '.terraform.d');
/** Both engines search these by themselves, unless a CLI configuration says how providers are installed. */
const USER_MIRROR = path.join(USER_DIRECTORY, 'plugins');
const PROJECT_MIRROR = path.resolve('terraform.d', 'plugins');

const GO_ARCHITECTURES: Partial<Record<NodeJS.Architecture, string>> = { x64: 'amd64', ia32: '386' };

function cliConfigurations(): string[] {
  const { TF_CLI_CONFIG_FILE: chosen, XDG_CONFIG_HOME = path.join(homedir(), '.config') } = process.env;
  if (chosen) return [chosen];
  const extras = existsSync(USER_DIRECTORY) ? readdirSync(USER_DIRECTORY) : [];
  return [
    path.join(homedir(), '.terraformrc'),
    path.join(homedir(), '.tofurc'),
    path.join(XDG_CONFIG_HOME, 'opentofu', 'tofurc'),
    ...extras.filter((name) => name.endsWith('.tfrc')).map((name) => path.join(USER_DIRECTORY, name)),
  ];
}

const withoutComments = (text: string): string => text.replace(/^\s*(#|\/\/).*/gm, '');

/** What the user has yet to do. We never edit a CLI configuration: it decides where every provider comes from. */
function remainingSteps(mirror: string): string[] {
  const overriding = cliConfigurations()
    .filter((file) => existsSync(file))
    .map((file) => ({ file, text: withoutComments(readFileSync(file, 'utf8')) }))
    .filter(({ text }) => /\bprovider_installation\b/.test(text));
  const location = JSON.stringify(mirror);
  const only = `["${PROVIDER_SOURCE}"]`;
  const block = `  filesystem_mirror {\n    path    = ${location}\n    include = ${only}\n  }`;

  if (overriding.length > 0) {
    return overriding
      .filter(({ text }) => !text.includes(location))
      .map(
        ({ file }) =>
          `${file} says how providers are installed. Add this to its provider_installation block:\n\n${block}\n\n` +
          `and this to each direct or network_mirror block there that has no include:\n\n    exclude = ${only}`,
      );
  }
  if (mirror === USER_MIRROR || mirror === PROJECT_MIRROR) return [];
  return [
    'The engines do not search this directory by themselves. Add this to ~/.terraformrc, which both read:\n\n' +
      `provider_installation {\n${block}\n  direct {\n    exclude = ${only}\n  }\n}`,
  ];
}

export function installTerraform({ dir = USER_MIRROR, format }: InstallTerraformOptions): void {
  const mirror = path.resolve(dir);
  const platform = `${process.platform}_${GO_ARCHITECTURES[process.arch] ?? process.arch}`;
  const directory = path.join(mirror, PROVIDER_SOURCE, version, platform);
  installPlugin({ bundle: 'terraform', executable: `terraform-provider-hostward_v${version}` }, directory);

  const steps = remainingSteps(mirror);
  if (format === 'json') printJson({ source: PROVIDER_SOURCE, version, mirror, directory, steps });
  else console.log([`Installed ${PROVIDER_SOURCE} ${version} in ${mirror}.`, ...steps].join('\n\n'));
}
