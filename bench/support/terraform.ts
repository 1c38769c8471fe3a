import path from 'node:path';
import type { EngineName } from '../../scripts/engines/engines';
import { ensureEngine } from '../../scripts/engines/install';
import { directoryWith, hostward, run, type Command } from './process';

export async function engine(name: EngineName): Promise<string> {
  const found = await ensureEngine(name);
  if (found === undefined) throw new Error(`The benchmark needs ${name}.`);
  return found;
}

export const withHostward = (simulator: string, body: string): string => `
terraform {
  required_providers { hostward = { source = "terraform.local/hostward/hostward" } }
}
provider "hostward" { simulator = "${simulator}" }
${body}`;

// Without a universe of its own, the provider calls Google's userinfo service at every start.
export const withGoogle = (url: string, body: string): string => `
provider "google" {
  project                 = "demo"
  zone                    = "us-central1-a"
  access_token            = "unused"
  universe_domain         = "sim.invalid"
  compute_custom_endpoint = "${url}/compute/v1/"
}
${body}`;

export const BOOT_AND_NETWORK = `
  boot_disk {
    initialize_params { image = "projects/debian-cloud/global/images/debian-12" }
  }
  network_interface { network = "default" }`;

async function configureMirrors(): Promise<string> {
  const ours = directoryWith();
  await run(hostward('install', 'terraform', '--dir', ours));
  const mirrors = [ours, await engine('google-provider-mirror')].map(
    (each) => `filesystem_mirror { path = "${each}" }`,
  );
  return path.join(directoryWith({ rc: `provider_installation {\n${mirrors.join('\n')}\n}` }), 'rc');
}

let configuration: Promise<string> | undefined;

export interface Workspace {
  command: (...args: string[]) => Command;
  /** Fails unless it is empty. */
  plan: Command;
  apply: (...args: string[]) => Command;
}

export async function workspace(source: string, settings: Command['env'] = {}): Promise<Workspace> {
  const terraform = await engine('terraform');
  const cwd = directoryWith({ 'main.tf': source });
  const env = {
    TF_CLI_CONFIG_FILE: await (configuration ??= configureMirrors()),
    TF_INPUT: '0',
    ...settings,
  };
  const command = (...args: string[]): Command => ({ argv: [terraform, ...args], cwd, env });
  await run(command('init'));
  return {
    command,
    plan: command('plan', '-detailed-exitcode'),
    apply: (...args) => command('apply', '-auto-approve', ...args),
  };
}
