import { setFlagsFromString } from 'node:v8';
import type { Hook } from '../../guest/watch/events';
import { shellHook } from '../../guest/watch/shell-hook';
import { defaultStateFile } from '../../guest/watch/state-file';
import { watchMaintenance } from '../../guest/watch/watch';
import { createLog, logReport, lossyWriter } from './watch-log';

/** Enough to kill an aborted hook. A stalled reader, or a hook's daemon, could hold the process for ever. */
const LONGEST_EXIT_MS = 3000;

interface WatchFlags {
  onMigrate?: string;
  onTerminate?: string;
  onPreempt?: string;
  onUpcoming?: string;
  onClear?: string;
  hookTimeout?: string;
  stopTimeout?: string;
  stateFile?: string;
  listen?: string;
  dryRun?: boolean;
  metadataHost?: string;
  format: string;
}

function stateFileOf({ dryRun, stateFile, onClear }: WatchFlags): string | undefined {
  if (dryRun) return undefined;
  return stateFile ?? (onClear === undefined ? undefined : defaultStateFile(onClear));
}

export async function runWatch(flags: WatchFlags): Promise<void> {
  // A process that waits for months gains nothing from V8's optimiser or a growing young heap, which cost 15 MB.
  setFlagsFromString('--no-opt --semi-space-growth-factor=1');
  const log = createLog(flags.format);
  const printHookOutput = lossyWriter(process.stderr);
  const [stop, hurry] = [new AbortController(), new AbortController()];
  // A VM that powers off sends SIGTERM while the hook saves its work, so only a second signal cuts hooks short.
  for (const signal of ['SIGTERM', 'SIGINT'])
    process.on(signal, () => (stop.signal.aborted ? hurry : stop).abort());
  // A terminal that closes may send this twice. Node aborts if it then exits as usual, so the signal ends it.
  process.on('SIGHUP', () => {
    stop.abort();
    process.once('exit', () => process.removeAllListeners('SIGHUP').kill(process.pid, 'SIGHUP'));
  });

  function hook(command: string | undefined): Hook | undefined {
    if (command === undefined) return undefined;
    if (!flags.dryRun) return shellHook(command, printHookOutput, hurry.signal);
    return ({ kind }) => log('info', `Dry run: would run ${command}`, { type: 'dry-run', kind, command });
  }

  const { listen } = flags;
  const monitor =
    listen === undefined ? undefined : await (await import('../../guest/watch/monitor')).startMonitor(listen);
  if (monitor)
    log('info', `Serving ${monitor.url}/metrics and /healthz.`, { type: 'listening', url: monitor.url });
  await watchMaintenance({
    ...flags,
    signal: stop.signal,
    stateFile: stateFileOf(flags),
    onMigrate: hook(flags.onMigrate),
    onTerminate: hook(flags.onTerminate),
    onPreempt: hook(flags.onPreempt),
    onUpcoming: hook(flags.onUpcoming),
    onClear: hook(flags.onClear),
    onReport(report) {
      monitor?.record(report);
      logReport(log, report);
    },
  }).finally(() => monitor?.close());
  log('info', 'Stopped.', { type: 'stopped' });
  setTimeout(() => process.exit(), LONGEST_EXIT_MS).unref();
}
