import type { KeyName, MaintenanceEvent, NoticeKind } from './events';
import type { Reading } from './keys';

const KEY_OF: Record<NoticeKind, KeyName> = {
  migrate: 'maintenance-event',
  terminate: 'maintenance-event',
  preempt: 'preempted',
  upcoming: 'upcoming-maintenance',
};

/** An announcement is the same event as it goes from pending to ongoing, and a new one when its window moves. */
function isSameEvent(before: Reading | undefined, now: Reading): boolean {
  if (before?.kind !== now.kind) return false;
  return now.upcoming?.status === 'ONGOING' || before?.upcoming?.windowStart === now.upcoming?.windowStart;
}

const GRAVITY: Record<NoticeKind, number> = { upcoming: 0, migrate: 1, terminate: 2, preempt: 2 };

/** Notices that share an all-clear give it the name of the gravest, whose hook has the most to be undone. */
const graver = (kind: NoticeKind, other: NoticeKind | undefined): NoticeKind =>
  other !== undefined && GRAVITY[other] > GRAVITY[kind] ? other : kind;

/** Turns changes of the keys into events, each of them once. */
export class Notices {
  private readonly readings = new Map<KeyName, Reading>();
  /** The last all-clear, until its hook has succeeded. */
  private unsettled: MaintenanceEvent | undefined;

  /** `pending` is the notice that has had no all-clear yet, which may date from before a reboot. */
  constructor(private pending: NoticeKind | undefined) {}

  observe(key: KeyName, reading: Reading): MaintenanceEvent | undefined {
    const before = this.readings.get(key);
    this.readings.set(key, reading);
    const { kind, value, upcoming } = reading;
    const seenAt = new Date().toISOString();
    if (kind === undefined) {
      if (this.pending === undefined || !this.isOver(this.pending)) return undefined;
      this.unsettled = { kind: 'clear', value, seenAt, after: this.owed };
      this.pending = undefined;
      return this.unsettled;
    }
    if (isSameEvent(before, reading)) return undefined;
    this.pending = graver(kind, this.pending);
    return { kind, value, seenAt, ...(upcoming && { upcoming }) };
  }

  settle(allClear: MaintenanceEvent): void {
    if (allClear === this.unsettled) this.unsettled = undefined;
  }

  /** The notice for which an all-clear hook has yet to succeed. */
  get owed(): NoticeKind | undefined {
    const unsettled = this.unsettled?.after;
    return this.pending === undefined ? unsettled : graver(this.pending, unsettled);
  }

  /** Maintenance that is days away does not hold back the all-clear of what was happening now. */
  private isOver(notice: NoticeKind): boolean {
    const keys = [KEY_OF[notice], KEY_OF.terminate, KEY_OF.preempt];
    return this.readings.has(KEY_OF[notice]) && keys.every((key) => !this.readings.get(key)?.kind);
  }
}
