import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { ENGINES, engineHome, findEngine, findOnPath, howToGet, type EngineName } from './engines';

/** conda-forge's Pulumi is the engine alone, which looks beside itself for its Node.js launchers. */
function addPulumiLaunchers(): void {
  const launchers = path.join(__dirname, 'pulumi-launchers');
  for (const file of readdirSync(launchers)) {
    copyFileSync(path.join(launchers, file), path.join(engineHome('pulumi'), 'bin', path.parse(file).name));
  }
}

async function install(name: EngineName): Promise<void> {
  const home = engineHome(name);
  if (findOnPath('micromamba')) {
    console.error(`Installing ${name} from conda-forge into .engines...`);
    const options = ['--yes', '--quiet', '--prefix', home, '--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', ...options, ENGINES[name].condaPackage], { stdio: 'pipe' });
    if (name === 'pulumi') addPulumiLaunchers();
  } else if (name === 'pulumi') {
    console.error("Installing pulumi with Pulumi's installer into .engines...");
    const { PulumiCommand } = await import('@pulumi/pulumi/automation');
    await PulumiCommand.install({ root: home });
  }
}

/** The engine's path, after installing it if need be. Where it cannot be had, says how to get it. */
export async function ensureEngine(name: EngineName): Promise<string | undefined> {
  if (!findEngine(name)) await install(name).catch((error: unknown) => console.error(String(error)));
  const found = findEngine(name);
  if (!found) console.error(howToGet(name));
  return found;
}
