import type { WatchReport } from '../../guest/watch/events';
import { printable } from '../print';

type Level = 'info' | 'warning' | 'error';

export type Log = (level: Level, message: string, details?: object) => void;

const LARGEST_BACKLOG_BYTES = 2 ** 20;

/** A full disk, or a reader that has left or stalled, may cost output, but never a hook. */
export function lossyWriter(stream: NodeJS.WriteStream): (output: string | Buffer) => void {
  stream.removeAllListeners('error').on('error', () => undefined);
  return (output) => {
    if (stream.writableLength < LARGEST_BACKLOG_BYTES) stream.write(output);
  };
}

export function createLog(format: string): Log {
  const write = lossyWriter(process.stdout);
  return (level, message, details) => {
    const time = new Date().toISOString();
    const line =
      format === 'json'
        ? JSON.stringify({ time, level, message, ...details })
        : `${time} ${level} ${printable(message)}`;
    write(`${line}\n`);
  };
}

/** A failure that lasts is logged about once a minute. */
const FAILURES_PER_LINE = 120;

function describe(report: WatchReport): [Level, string] | undefined {
  switch (report.type) {
    case 'key-readable':
      return ['info', `Watching ${report.key}.`];
    case 'key-missing':
      return report.key === 'maintenance-event'
        ? ['error', `The metadata service has no ${report.key}, so no notice can be seen.`]
        : ['info', `The metadata service has no ${report.key}.`];
    case 'read-failed':
      if (report.inARow % FAILURES_PER_LINE !== 1) return undefined;
      return ['warning', `Cannot read ${report.key}: ${report.error}. Still trying.`];
    case 'event':
      return [
        'info',
        report.event.after ? `All clear after ${report.event.after}.` : `Notice: ${report.event.kind}.`,
      ];
    case 'hook-ended':
      return report.error === undefined
        ? ['info', `The ${report.kind} hook finished in ${report.seconds}s.`]
        : ['error', `The ${report.kind} hook failed: ${report.error}.`];
    case 'state-failed':
      return ['error', `Cannot write the state file: ${report.error}.`];
  }
}

export function logReport(log: Log, report: WatchReport): void {
  const line = describe(report);
  if (line) log(...line, report);
}
