// `npm start`: hostward on the real Pulumi engine and a simulated cloud, in a directory that is thrown away.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startCloud } from '../sdk/testing';
import { ensureEngine } from './engines/install';
import { ROOT } from './root';

const PROJECT = mkdtempSync(path.join(tmpdir(), 'hostward-tour-'));
const ENVIRONMENT = {
  ...process.env,
  PULUMI_BACKEND_URL: `file://${PROJECT}`,
  PULUMI_HOME: path.join(PROJECT, '.pulumi-home'),
  PULUMI_CONFIG_PASSPHRASE: '',
  PULUMI_SKIP_UPDATE_CHECK: 'true',
  HOSTWARD_SIMULATOR: '.hostward',
};

function useExample(file: string): void {
  copyFileSync(path.join(ROOT, 'examples', file), path.join(PROJECT, path.basename(file)));
}

function setUpProject(): void {
  mkdirSync(path.join(PROJECT, 'node_modules'));
  symlinkSync(ROOT, path.join(PROJECT, 'node_modules/hostward'));
  for (const name of ['@pulumi', 'typescript']) {
    symlinkSync(path.join(ROOT, 'node_modules', name), path.join(PROJECT, 'node_modules', name));
  }
  useExample('package.json');
  useExample('tsconfig.json');
  useExample('pulumi-gce/Pulumi.yaml');
}

/** Shows a command and runs it. The tour stops if it does not end as it should. */
function show(commandLine: string, launcher: string[], { fails = false } = {}): void {
  console.log(`\n$ ${commandLine}`);
  const [program = '', ...args] = [...launcher, ...commandLine.split(' ').slice(1)];
  const { status } = spawnSync(program, args, { cwd: PROJECT, env: ENVIRONMENT, stdio: 'inherit' });
  if ((status !== 0) !== fails)
    throw new Error(`"${commandLine}" should have ${fails ? 'failed' : 'succeeded'}.`);
}

async function changeOutside(): Promise<void> {
  const cloud = await startCloud({ directory: path.join(PROJECT, '.hostward'), logsRequests: false });
  await cloud.change('trainer', { automaticRestart: false });
  await cloud.close();
}

async function tour(engine: string): Promise<void> {
  const pulumi = [engine, '--non-interactive'];
  const hostward = [process.execPath, path.join(ROOT, 'dist/cli.js')];
  const steps: Record<string, () => void | Promise<void>> = {
    'A GPU VM is told to live-migrate. Preview refuses, before any VM exists, and gives the fix.'() {
      useExample('pulumi-refused/index.ts');
      show('pulumi stack init dev', pulumi);
      show('pulumi preview', pulumi, { fails: true });
    },
    'The fixed stack comes up, with three more VMs. Its outputs say what will happen to each.'() {
      useExample('pulumi-gce/index.ts');
      show('pulumi up --yes --skip-preview', pulumi);
    },
    async "Someone turns off the trainer's automatic restart. Refresh catches it, and up puts it right."() {
      await changeOutside();
      show('pulumi refresh --yes --skip-preview --suppress-outputs', pulumi);
      show('pulumi up --yes --skip-preview --suppress-outputs', pulumi);
    },
    "The trainer's host needs maintenance. Two hours pass."() {
      show('hostward sim event trainer maintenance', hostward);
      show('hostward sim advance 2h', hostward);
    },
    'Everything is taken down.'() {
      show('pulumi destroy --yes --skip-preview --suppress-outputs', pulumi);
    },
  };

  setUpProject();
  const entries = Object.entries(steps);
  for (const [index, [title, run]] of entries.entries()) {
    console.log(`\n== ${index + 1}/${entries.length}  ${title}`);
    await run();
  }
  console.log(
    '\nThat was a simulated cloud: no account was used. The stacks are in examples/, the manual in docs/.',
  );
}

async function main(): Promise<void> {
  try {
    const engine = await ensureEngine('pulumi');
    if (engine) await tour(engine);
    else process.exitCode = 1;
  } finally {
    rmSync(PROJECT, { recursive: true, force: true });
  }
}

void main();
