import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../root';

interface Engine {
  condaPackage: string;
  /** Where it lands, inside its own folder of `.engines`. */
  installedAt: string;
  homepage: string;
}

export const ENGINES = {
  pulumi: {
    condaPackage: 'pulumi-core',
    installedAt: 'bin/pulumi',
    homepage: 'https://www.pulumi.com/docs/install/',
  },
  /** Generates the Python SDK. Pulumi's own releases have it beside the engine. */
  'pulumi-language-python': {
    condaPackage: 'pulumi-sdk-python',
    installedAt: 'bin/pulumi-language-python',
    homepage: 'https://www.pulumi.com/docs/install/',
  },
  actionlint: {
    condaPackage: 'actionlint',
    installedAt: 'bin/actionlint',
    homepage: 'https://github.com/rhysd/actionlint',
  },
  terraform: {
    condaPackage: 'terraform',
    installedAt: 'bin/terraform',
    homepage: 'https://developer.hashicorp.com/terraform/install',
  },
  tofu: {
    condaPackage: 'opentofu',
    installedAt: 'bin/tofu',
    homepage: 'https://opentofu.org/docs/intro/install/',
  },
  gcloud: {
    condaPackage: 'google-cloud-sdk',
    installedAt: 'bin/gcloud',
    homepage: 'https://cloud.google.com/sdk/docs/install',
  },
  /** A filesystem mirror that holds Google's Terraform provider. */
  'google-provider-mirror': {
    condaPackage: 'terraform-provider-google',
    installedAt: 'plugins',
    homepage: 'https://mamba.readthedocs.io/',
  },
} satisfies Record<string, Engine>;

export type EngineName = keyof typeof ENGINES;

export const engineHome = (name: EngineName): string => path.join(ROOT, '.engines', name);

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((directory) => path.resolve(directory, program))
    .find((file) => existsSync(file));
}

export function findEngine(name: EngineName): string | undefined {
  const installed = path.join(engineHome(name), ENGINES[name].installedAt);
  return findOnPath(name) ?? (existsSync(installed) ? installed : undefined);
}

export function howToGet(name: EngineName): string {
  return `${name} was not found and could not be installed. Put it or micromamba on PATH: ${ENGINES[name].homepage}`;
}
