import { Counter, Gauge, Registry } from 'prom-client';
import { NOTICE_KINDS, type KeyName, type WatchReport } from './events';

/** A live migration fails a few reads, which is no reason to call the watcher unhealthy. */
const TOLERATED_FAILURES = 5;
const EVENT_KINDS = [...NOTICE_KINDS, 'clear'];

export class WatchMetrics {
  readonly registry = new Registry();
  /** Whether a notice would be seen now. */
  isWatching = false;

  private readonly up = new Gauge(this.metric('up', 'Whether maintenance-event can be read.'));
  private readonly events = new Counter(this.metric('events_total', 'Events seen.', 'kind'));
  private readonly lastEvent = new Gauge(
    this.metric('last_event_timestamp_seconds', 'When an event was last seen.', 'kind'),
  );
  private readonly hooks = new Counter(this.metric('hooks_total', 'Hooks that ended.', 'kind', 'result'));
  private readonly hookSeconds = new Gauge(
    this.metric('last_hook_duration_seconds', 'How long the last hook ran.', 'kind'),
  );
  private readonly failures = new Counter(
    this.metric('read_failures_total', 'Failed metadata reads.', 'key'),
  );

  constructor() {
    // A series that first appears at 1 has no increase to alert on.
    for (const kind of EVENT_KINDS) {
      this.events.inc({ kind }, 0);
      for (const result of ['ok', 'failed', 'timed-out']) this.hooks.inc({ kind, result }, 0);
    }
  }

  record(report: WatchReport): void {
    switch (report.type) {
      case 'key-readable':
      case 'key-missing':
        this.setReadable(report.key, report.type === 'key-readable');
        break;
      case 'read-failed':
        if (report.inARow > TOLERATED_FAILURES) this.setReadable(report.key, false);
        this.failures.inc({ key: report.key });
        break;
      case 'event':
        this.lastEvent.setToCurrentTime({ kind: report.event.kind });
        this.events.inc({ kind: report.event.kind });
        break;
      case 'hook-ended':
        this.hookSeconds.set({ kind: report.kind }, report.seconds);
        this.hooks.inc({ kind: report.kind, result: report.result });
        break;
    }
  }

  private setReadable(key: KeyName, isReadable: boolean): void {
    if (key !== 'maintenance-event') return;
    this.isWatching = isReadable;
    this.up.set(Number(isReadable));
  }

  private metric(
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `hostward_watch_${name}`, help, labelNames, registers: [this.registry] };
  }
}
