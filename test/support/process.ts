import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export const ROOT = path.resolve(__dirname, '../..');
export const CLI = path.join(ROOT, 'dist/cli.js');

const directories = [];
afterAll(() => {
  for (const directory of directories.splice(0)) rmSync(directory, { recursive: true, force: true });
});

/** An empty directory that is removed after the test file. */
export function scratchDirectory() {
  directories.push(realpathSync(mkdtempSync(path.join(tmpdir(), 'hw-'))));
  return directories.at(-1);
}

/** Runs a program to its end. `output` is both streams; `env` is laid over the suite's offline settings. */
export async function run(command, args, { cwd = undefined, env = {}, input = '' } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stdout, stderr, output: stdout + stderr };
}

/** Runs the built command line. */
export const hostward = (args, options = {}) => run(process.execPath, [CLI, ...args], options);
