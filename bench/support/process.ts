import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../../scripts/root';

export interface Command {
  argv: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Any other ends the benchmark, since a run that failed measures nothing. */
  exitCode?: number;
}

export const node = (...args: string[]): Command => ({ argv: [process.execPath, ...args] });
export const hostward = (...args: string[]): Command => node(path.join(ROOT, 'dist/cli.js'), ...args);

const ENVIRONMENT = {
  ...process.env,
  GCE_METADATA_HOST: '127.0.0.1:1',
  CHECKPOINT_DISABLE: '1',
  PULUMI_SKIP_UPDATE_CHECK: 'true',
  // Reading extra certificates can triple the start of Node.js, which would flatter every ratio to it.
  NODE_EXTRA_CA_CERTS: undefined,
};
const SCRATCH = mkdtempSync(path.join(tmpdir(), 'hw-bench-'));
const children = new Set<ChildProcessWithoutNullStreams>();

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
process.on('exit', () => {
  for (const child of children) child.kill();
  rmSync(SCRATCH, { recursive: true, force: true });
});

/** A new directory with these files in it. */
export function directoryWith(files: Record<string, string> = {}): string {
  const directory = mkdtempSync(path.join(SCRATCH, 'd'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), content);
  }
  return directory;
}

export function start({ argv: [program = '', ...args], cwd, env }: Command): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { cwd, env: { ...ENVIRONMENT, ...env } });
  children.add(child);
  return child.on('exit', () => children.delete(child));
}

/** Resolves to the command's standard output. */
export async function finish(
  child: ChildProcessWithoutNullStreams,
  { argv, exitCode = 0 }: Command,
): Promise<string> {
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode === exitCode) return stdout;
  throw new Error(
    `${argv.join(' ')} ended with ${String(child.exitCode)}:\n${(stdout + stderr).slice(-3000)}`,
  );
}

export const run = (command: Command): Promise<string> => finish(start(command), command);

export interface Server {
  url: string;
  stop(): void;
}

/** Starts a server that prints its URL. */
export async function serve(command: Command): Promise<Server> {
  const child = start(command);
  const [line] = (await once(child.stdout, 'data')) as [Buffer];
  const [url] = /http:\/\/[\d.:]+/.exec(line.toString()) ?? [];
  if (url === undefined) throw new Error(`No URL in: ${line.toString()}`);
  return { url, stop: () => child.kill() };
}
