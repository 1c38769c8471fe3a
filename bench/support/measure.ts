import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { directoryWith, finish, run, start, type Command } from './process';

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export const seconds = (command: Command) => (): Promise<number> => timed(() => run(command));

/** The median of each measure. They take turns, so that a slow spell of the machine falls on all of them. */
export async function sideBySide<Measures extends (() => Promise<number>)[]>(
  runs: number,
  ...measures: Measures
): Promise<{ [Index in keyof Measures]: number }> {
  const samples = measures.map((): number[] => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, measure] of measures.entries()) samples[index]?.push(await measure());
  }
  return samples.map((values) => quantile(values, 0.5)) as { [Index in keyof Measures]: number };
}

/** Makes a Node.js command report its peak resident memory as it exits. */
export function reportingMemory(command: Command): { command: Command; peakMiB: () => number } {
  const directory = directoryWith({
    'report.cjs': `process.on('exit', () => require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));`,
  });
  return {
    command: {
      ...command,
      env: { ...command.env, NODE_OPTIONS: `--require ${path.join(directory, 'report.cjs')}` },
    },
    peakMiB: () => Number(readFileSync(path.join(directory, 'peak'), 'utf8')) / 1024,
  };
}

export const mebibytes = (plain: Command) => async (): Promise<number> => {
  const { command, peakMiB } = reportingMemory(plain);
  await run(command);
  return peakMiB();
};

function childPeaksKiB(parent: number | undefined): number[] {
  try {
    const threads = readdirSync(`/proc/${String(parent)}/task`);
    const pids = threads.flatMap((id) =>
      readFileSync(`/proc/${String(parent)}/task/${id}/children`, 'utf8').split(' '),
    );
    const statuses = pids.filter(Boolean).map((pid) => readFileSync(`/proc/${pid}/status`, 'utf8'));
    // Until it has called exec, a child is a copy of the engine.
    const plugins = statuses.filter((status) => !/^Name:\s+terraform$/m.test(status));
    return plugins.map((status) => Number(/^VmHWM:\s+(\d+)/m.exec(status)?.[1] ?? 0));
  } catch {
    // A process ended while it was being read. The next look will do.
    return [];
  }
}

/** The peak resident memory of the largest plugin that an engine starts. It reads Linux's /proc. */
export const pluginMebibytes = (command: Command) => async (): Promise<number> => {
  const engine = start(command);
  let peakKiB = 0;
  const poll = setInterval(() => (peakKiB = Math.max(peakKiB, ...childPeaksKiB(engine.pid))), 10);
  await finish(engine, command).finally(() => clearInterval(poll));
  return peakKiB > 0 ? peakKiB / 1024 : NaN;
};
