import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeExit, signalGroup } from '../process-group';
import type { Hook, MaintenanceEvent } from './events';

const KILL_AFTER_MS = 2000;
const CHECK_EVERY_MS = 50;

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

/**
 * A hook that runs the user's command line as it was typed. The event reaches it through the environment alone,
 * and its output goes to stderr, which keeps it out of the log. `hurry` ends it ahead of its time limit.
 */
export function shellHook(command: string, hurry: AbortSignal): Hook {
  return async (event, timeIsUp) => {
    const env = environmentOf(event);
    const child = spawn(command, { shell: true, detached: true, env, stdio: ['ignore', 2, 2] });
    const end = (): void => void endGroup(child);
    for (const signal of [timeIsUp, hurry]) signal.addEventListener('abort', end);
    try {
      const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
      if (code !== 0) throw new Error(describeExit({ code, signal }));
    } finally {
      for (const signal of [timeIsUp, hurry]) signal.removeEventListener('abort', end);
    }
  };
}
