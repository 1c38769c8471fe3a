import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalGroup } from '../process-group';
import type { Hook, MaintenanceEvent } from './events';

const KILL_AFTER_MS = 2000;
const CHECK_EVERY_MS = 50;

/**
 * Runs the command line `$1`, and writes its exit code to descriptor 3. Its output goes through a `cat` that reads on
 * when the watcher is gone, so neither the command nor a daemon that it starts ever meets a broken pipe.
 */
const WRAPPER = `
  { /bin/sh -c "$1" 2>&1 3>&-; echo $? >&3; } |
  { trap '' TERM; command -p cat || command -p cat >/dev/null; }`;

function environmentOf(event: MaintenanceEvent): NodeJS.ProcessEnv {
  return {
    ...process.env,
    HOSTWARD_EVENT: event.kind,
    HOSTWARD_EVENT_VALUE: event.value,
    HOSTWARD_EVENT_TIME: event.seenAt,
    HOSTWARD_EVENT_AFTER: event.after,
    HOSTWARD_WINDOW_START: event.upcoming?.windowStart,
    HOSTWARD_WINDOW_END: event.upcoming?.windowEnd,
    HOSTWARD_EVENT_JSON: JSON.stringify(event),
  };
}

async function endGroup(child: ChildProcess): Promise<void> {
  const deadline = performance.now() + KILL_AFTER_MS;
  signalGroup(child, 'SIGTERM');
  while (signalGroup(child, 0) && performance.now() < deadline) await sleep(CHECK_EVERY_MS);
  signalGroup(child, 'SIGKILL');
}

/** The wrapper's own exit would wait for every process that the command leaves running. */
async function expectSuccess(wrapper: ChildProcess): Promise<void> {
  for await (const code of wrapper.stdio[3] as Readable) {
    if (Number(code) === 0) return;
    throw new Error(`exited with code ${Number(code)}`);
  }
  throw new Error('was ended by a signal');
}

/**
 * A hook that runs the user's command line as it was typed. The event reaches it through the environment alone.
 * `hurry` ends it ahead of its time limit.
 */
export function shellHook(command: string, print: (output: Buffer) => void, hurry: AbortSignal): Hook {
  return async (event, timeIsUp) => {
    const child = spawn('/bin/sh', ['-c', WRAPPER, 'hook', command], {
      detached: true,
      env: environmentOf(event),
      stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    });
    await once(child, 'spawn');
    child.stdout?.on('data', print);
    const end = (): void => void endGroup(child);
    for (const signal of [timeIsUp, hurry]) signal.addEventListener('abort', end);
    try {
      await expectSuccess(child);
    } finally {
      for (const signal of [timeIsUp, hurry]) signal.removeEventListener('abort', end);
    }
  };
}
