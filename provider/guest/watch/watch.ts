import { DAY, parseDuration } from '../../policy/duration';
import { InvalidValue, messageOf } from '../../policy/errors';
import { quote } from '../../policy/text';
import { noteHookFailure } from '../hook-failures';
import type { Hook, KeyName, MaintenanceEvent, Reporter, WatchReport } from './events';
import { KeyFollower } from './follow';
import { HookRunner } from './hooks';
import { KEYS, type Reading } from './keys';
import { MetadataClient, metadataOrigin } from './metadata';
import { Notices } from './notices';
import { openStateFile, writeStateFile } from './state-file';

/** Ends inside the 30 seconds that a preempted VM has. */
const STOP_TIMEOUT_SECONDS = 25;

export interface WatchOptions {
  /** Ends the watch, after one last look for a notice. */
  signal?: AbortSignal;
  /** The VM is about to migrate live. */
  onMigrate?: Hook;
  /** The VM is about to be stopped or restarted for maintenance. */
  onTerminate?: Hook;
  /** A Spot VM of Compute Engine is being preempted. */
  onPreempt?: Hook;
  /** Compute Engine has announced maintenance, or moved its window. */
  onUpcoming?: Hook;
  /** The notice is over. Waits for hooks that are still running. */
  onClear?: Hook;
  /** Told of every event, failed read and ended hook. Default: failures become process warnings. */
  onReport?: Reporter;
  /** How long a hook may run, in seconds or as `"90s"`. Default: 1 hour for `onTerminate`, else 5 minutes. */
  hookTimeout?: number | string;
  /** How long running hooks may go on once `signal` aborts. Default: 25 seconds. */
  stopTimeout?: number | string;
  /** A file that remembers a notice, so that its all-clear is given even after the VM restarted. */
  stateFile?: string;
  /** HOST or HOST:PORT. Default: `GCE_METADATA_HOST`, else the address that both clouds use. */
  metadataHost?: string;
}

function timeLimit(value: number | string): number {
  const seconds = parseDuration(value);
  if (seconds > 0 && seconds <= DAY) return seconds;
  throw new InvalidValue(`${quote(value)} cannot be a time limit.`, 'Give more than 0 and at most "24h".');
}

function warnOfFailure(report: WatchReport): void {
  const isRepeat = report.type === 'read-failed' && report.inARow > 1;
  const isBlind = report.type === 'key-missing' && report.key === 'maintenance-event';
  if (isBlind || ('error' in report && !isRepeat))
    process.emitWarning(JSON.stringify(report), 'HostwardWatch');
}

/** Runs the hook for each event, and keeps the state file in step. */
function reactor(
  options: WatchOptions,
  hooks: HookRunner,
  report: Reporter,
): (key: KeyName, reading: Reading) => void {
  const { stateFile, signal } = options;
  const notices = new Notices(stateFile === undefined ? undefined : openStateFile(stateFile));
  let latest: MaintenanceEvent | undefined;

  function remember(): void {
    try {
      if (stateFile !== undefined) writeStateFile(stateFile, notices.owed);
    } catch (error) {
      report({ type: 'state-failed', error: messageOf(error) });
    }
  }

  async function giveAllClear(event: MaintenanceEvent): Promise<void> {
    // An all-clear undoes what a notice's hook did, so it may neither overtake that hook nor follow a newer notice.
    await hooks.idle();
    if (event !== latest || signal?.aborted) return;
    if ((await hooks.run(event)) !== 'ok') return;
    notices.settle(event);
    remember();
  }

  return (key, reading) => {
    const event = notices.observe(key, reading);
    if (!event) return;
    if (event.kind !== 'upcoming') latest = event;
    report({ type: 'event', event });
    if (event.kind === 'clear') return void giveAllClear(event);
    void hooks.run(event);
    remember();
  };
}

/**
 * Watches the VM's metadata service, on Compute Engine or Yandex Cloud, and calls a hook once for each event.
 * Resolves when `signal` has aborted and the hooks have ended. Rejects only for options that are wrong.
 */
export async function watchMaintenance(options: WatchOptions = {}): Promise<void> {
  const { signal = new AbortController().signal, onReport = warnOfFailure, hookTimeout } = options;
  const report: Reporter = (what) => {
    try {
      onReport(what);
      noteHookFailure(what);
    } catch (error) {
      process.emitWarning(`onReport failed: ${messageOf(error)}`, 'HostwardWatch');
    }
  };
  const { onMigrate: migrate, onTerminate: terminate, onPreempt: preempt } = options;
  const hooks = new HookRunner(
    { migrate, terminate, preempt, upcoming: options.onUpcoming, clear: options.onClear },
    hookTimeout === undefined ? undefined : timeLimit(hookTimeout),
    report,
  );
  const stopSeconds = timeLimit(options.stopTimeout ?? STOP_TIMEOUT_SECONDS);
  const client = new MetadataClient(metadataOrigin(options.metadataHost));
  const react = reactor(options, hooks, report);

  signal.addEventListener('abort', () => client.close(), { once: true });
  const followers = KEYS.map((key) => new KeyFollower(key, client, (now) => react(key.name, now), report));
  await Promise.all(followers.map((follower) => follower.follow(signal)));

  // A preemption's power-off comes together with its notice, and may overtake it.
  await Promise.all(followers.map((follower) => follower.lookOnceMore()));
  client.close();
  await hooks.stop(stopSeconds);
}
