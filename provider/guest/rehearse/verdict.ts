import { roughDuration } from '../../policy/duration';
import { describeExit, type Exit } from '../process-group';
import type { Verdict } from './result';

/** How a shell, or a JVM, exits after SIGTERM. */
const SIGTERM_CODE = 143;

/** How the program's first run came to its end. */
export type Ending =
  | { how: 'ran-on' | 'host-failed' }
  | { how: 'killed'; allowedSeconds: number }
  | { how: 'exited'; exit: Exit; on: 'notice' | 'SIGTERM'; seconds: number; secondsLeft: number | null }
  /** On a SIGTERM after which the cloud promises no time at all. */
  | { how: 'exited-late'; exit: Exit; seconds: number };

/** All that a rehearsal observed. */
export interface Observations {
  /** 0 if the cloud promises none. */
  noticeSeconds: number;
  sawNoticeAfterSeconds?: number;
  /** Part of the notice was skipped while the program, having seen it, still ran. */
  hurried?: 'idle' | 'busy';
  ending: Ending;
  /** What a watcher in the program said of the first of its hooks that failed. */
  hookFailure?: string;
  /** With an `exit` if the second run ended by itself. */
  restart?: { exit?: Exit };
}

/** Exact enough to tell a quick stop from a slow one. */
export const spellSeconds = (seconds: number): string =>
  seconds <= 60 ? `${Number(seconds.toFixed(2))}s` : roughDuration(Math.floor(seconds));

const toMilliseconds = (seconds: number | null | undefined): number | null =>
  typeof seconds === 'number' ? Number(seconds.toFixed(3)) : null;

const diedOfSigterm = ({ code, signal }: Exit): boolean => signal === 'SIGTERM' || code === SIGTERM_CODE;

function judgeEnding({ ending, sawNoticeAfterSeconds }: Observations): [passed: boolean, summary: string] {
  switch (ending.how) {
    case 'ran-on':
      return [true, 'The program ran on through the event.'];
    case 'host-failed':
      return [true, 'The program died with its host, as any would.'];
    case 'killed':
      return ending.allowedSeconds > 0
        ? [
            false,
            `The program had to be killed: it still ran ${spellSeconds(ending.allowedSeconds)} after SIGTERM.`,
          ]
        : [false, 'The program had to be killed: it still ran when the VM was stopped.'];
    case 'exited-late':
      return sawNoticeAfterSeconds !== undefined && ending.exit.code === 0
        ? [true, 'The program saw the notice, and was ready when the VM was stopped.']
        : [
            false,
            'The program was not ready when the VM was stopped, and no time is promised after SIGTERM.',
          ];
    case 'exited': {
      const { exit, on } = ending;
      if (exit.code !== 0 && !diedOfSigterm(exit)) {
        return [
          false,
          `The program failed after ${on === 'notice' ? 'the notice' : on}: it ${describeExit(exit)}.`,
        ];
      }
      return [true, ending.secondsLeft === null ? 'The program stopped.' : 'The program stopped in time.'];
    }
  }
}

function warningsOf({ noticeSeconds, sawNoticeAfterSeconds, ending }: Observations): string[] {
  const warnings: string[] = [];
  if (noticeSeconds > 0 && sawNoticeAfterSeconds === undefined) {
    warnings.push(
      `It missed ${spellSeconds(noticeSeconds)} of notice. Have it read maintenance-event at $GCE_METADATA_HOST.`,
    );
  }
  if (ending.how === 'exited' && ending.exit.signal === 'SIGTERM') {
    warnings.push('SIGTERM ended it, with no exit of its own, so work that it had not saved is lost.');
  }
  if (ending.how === 'exited' && ending.secondsLeft === null) {
    warnings.push('It exited, although the VM kept running.');
  }
  return warnings;
}

const MORE_TIME = {
  idle: ' The end of the notice was skipped, since it seemed idle: if it was not, raise --idle.',
  busy: ' The end of the notice was skipped while it was at work: raise --max-wait.',
};

export function verdictOf(seen: Observations, { strict }: { strict: boolean }): Verdict {
  const { ending, restart, hurried, hookFailure } = seen;
  const warnings = warningsOf(seen);
  let [passed, summary] = judgeEnding(seen);
  const diedUnready = ending.how === 'exited' && ending.exit.signal === 'SIGTERM';
  const advice = hurried && (!passed || diedUnready) ? MORE_TIME[hurried] : '';
  if (passed && hookFailure !== undefined) {
    [passed, summary] = [false, hookFailure];
  } else if (passed && restart?.exit && restart.exit.code !== 0) {
    [passed, summary] = [
      false,
      `The program did not come back: after the restart it ${describeExit(restart.exit)}.`,
    ];
  } else if (passed && strict && warnings.length > 0) {
    [passed, summary] = [false, `${summary} Under --strict, its warnings fail it.`];
  }
  const stop =
    ending.how === 'exited-late'
      ? ({ ...ending, on: 'SIGTERM', secondsLeft: 0 } as const)
      : ending.how === 'exited'
        ? ending
        : undefined;
  return {
    passed,
    summary: summary + advice,
    sawNotice: seen.sawNoticeAfterSeconds !== undefined,
    sawNoticeAfterSeconds: toMilliseconds(seen.sawNoticeAfterSeconds),
    stopSeconds: toMilliseconds(stop?.seconds),
    stoppedOn: stop?.on ?? null,
    secondsLeft: ending.how === 'killed' ? 0 : toMilliseconds(stop?.secondsLeft),
    killed: ending.how === 'killed',
    restarted: restart !== undefined,
    warnings,
  };
}
