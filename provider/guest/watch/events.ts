export const NOTICE_KINDS = ['migrate', 'terminate', 'preempt', 'upcoming'] as const;

export type NoticeKind = (typeof NOTICE_KINDS)[number];
export type EventKind = NoticeKind | 'clear';

/** Maintenance that Compute Engine announces days ahead. Times are ISO 8601, in UTC. */
export interface UpcomingMaintenance {
  /** SCHEDULED or UNSCHEDULED. */
  type?: string;
  /** PENDING or ONGOING. */
  status?: string;
  canReschedule?: boolean;
  windowStart?: string;
  windowEnd?: string;
  latestWindowStart?: string;
}

export interface MaintenanceEvent {
  kind: EventKind;
  /** What the metadata service answered. */
  value: string;
  /** When the watcher saw it, in ISO 8601. */
  seenAt: string;
  /** On `upcoming`: what was announced. */
  upcoming?: UpcomingMaintenance;
  /** On `clear`: the notice that is over. */
  after?: NoticeKind;
}

/** `signal` aborts when the hook's time is up. */
export type Hook = (event: MaintenanceEvent, signal: AbortSignal) => unknown;

export type HookResult = 'ok' | 'failed' | 'timed-out' | 'stopped';

export type KeyName = 'maintenance-event' | 'preempted' | 'upcoming-maintenance';

/** All that a watcher has to tell, for logs and metrics. */
export type WatchReport =
  | { type: 'key-readable'; key: KeyName }
  | { type: 'key-missing'; key: KeyName }
  | { type: 'read-failed'; key: KeyName; error: string; inARow: number }
  | { type: 'event'; event: MaintenanceEvent }
  | { type: 'hook-ended'; kind: EventKind; result: HookResult; seconds: number; error?: string }
  | { type: 'state-failed'; error: string };

export type Reporter = (report: WatchReport) => void;
