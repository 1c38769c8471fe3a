import { readdirSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import type { EngineName } from '../../scripts/engines/engines';
import { ensureEngine } from '../../scripts/engines/install';
import { ROOT } from '../../scripts/root';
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

/** Resolves to the path of a CLI configuration. `replace` may change hostward's installed copy. */
async function configureMirrors(replace?: (mirror: string) => Promise<unknown>): Promise<string> {
  const ours = directoryWith();
  await run(hostward('install', 'terraform', '--dir', ours));
  await replace?.(ours);
  const mirrors = [ours, await engine('google-provider-mirror')].map(
    (each) => `filesystem_mirror { path = "${each}" }`,
  );
  return path.join(directoryWith({ rc: `provider_installation {\n${mirrors.join('\n')}\n}` }), 'rc');
}

/** The settings under which empty-provider.ts stands in for hostward. */
export const emptyProvider = async (): Promise<Command['env']> => ({
  TF_CLI_CONFIG_FILE: await configureMirrors((mirror) => {
    const files = readdirSync(mirror, { recursive: true, encoding: 'utf8' });
    return build({
      entryPoints: [path.join(__dirname, 'empty-provider.ts')],
      outfile: path.join(mirror, files.find((file) => file.endsWith('/plugin.js')) ?? ''),
      bundle: true,
      minify: true,
      platform: 'node',
      supported: { 'dynamic-import': false },
      external: readdirSync(path.join(ROOT, 'dist/plugins/libraries')).map((file) => path.parse(file).name),
    });
  }),
});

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
