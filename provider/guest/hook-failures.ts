/** A watcher outlives its hooks' failures, so a rehearsal learns of them through a file. */
import { appendFileSync, readFileSync } from 'node:fs';
import type { WatchReport } from './watch/events';

export const FAILURES_VARIABLE = 'HOSTWARD_REHEARSAL_FAILURES';

/** Does nothing outside a rehearsal. */
export function noteHookFailure(report: WatchReport): void {
  const file = process.env[FAILURES_VARIABLE];
  if (!file || report.type !== 'hook-ended' || report.error === undefined) return;
  appendFileSync(file, `The ${report.kind} hook failed: ${report.error.replace(/\p{Cc}+/gu, ' ')}.\n`);
}

export const firstHookFailure = (file: string): string | undefined =>
  readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n')[0] || undefined;
