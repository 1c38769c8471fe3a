import { Backend, chooseSimulator } from '../../backend';
import type { Target } from '../../operate/cloud';
import { printable } from '../print';
import type { OperateFlags } from './options';

/** Runs a command's work. Requests that are still waiting when it fails end with it. */
export async function withBackend(
  flags: OperateFlags,
  work: (backend: Backend) => Promise<void>,
): Promise<void> {
  const ended = new AbortController();
  const backend = new Backend({ simulator: chooseSimulator(flags.simulator), signal: ended.signal });
  if (backend.simulator !== undefined) tell(flags, `Simulated: ${backend.simulator}`);
  try {
    await work(backend);
  } finally {
    ended.abort();
  }
}

/** A line for people. It keeps out of the way of JSON. */
export function tell({ format }: OperateFlags, line: string): void {
  (format === 'json' ? console.error : console.log)(printable(line));
}

/** How every JSON result about one VM begins. */
export function subjectOf(backend: Backend, { cloud, vm }: Target): object {
  return { simulated: backend.simulator !== undefined, cloud: cloud.model.cloud, id: vm.id, name: vm.name };
}
