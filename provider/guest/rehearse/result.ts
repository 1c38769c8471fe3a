import type { EventKind } from '../../simulator/control/contract';

export const REHEARSED_EVENTS = [
  'maintenance',
  'scheduled-maintenance',
  'background-update',
  'host-error',
  'unresponsive',
  'zonal-outage',
] as const satisfies EventKind[];

export type RehearsedEvent = (typeof REHEARSED_EVENTS)[number];

export interface Moment {
  /** On the VM's clock, since the event began. */
  seconds: number;
  actor: 'cloud' | 'program' | 'rehearsal';
  message: string;
}

export interface Verdict {
  passed: boolean;
  summary: string;
  sawNotice: boolean;
  /** Real seconds from the start of the notice. */
  sawNoticeAfterSeconds: number | null;
  /** Real seconds from `stoppedOn`. Null if it did not stop, or had to be killed. */
  stopSeconds: number | null;
  stoppedOn: 'notice' | 'SIGTERM' | null;
  /** Until it would have been killed. */
  secondsLeft: number | null;
  /** It outlasted its time. A host's failure, which gives it none, does not count. */
  killed: boolean;
  restarted: boolean;
  warnings: string[];
}
