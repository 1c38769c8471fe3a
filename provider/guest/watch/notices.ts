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

/** Turns changes of the keys into events, each of them once. */
export class Notices {
  private readonly readings = new Map<KeyName, Reading>();

  /** `owed` is the notice whose all-clear has yet to be given, which may date from before a reboot. */
  constructor(private owed: NoticeKind | undefined) {}

  observe(key: KeyName, reading: Reading): MaintenanceEvent | undefined {
    const before = this.readings.get(key);
    this.readings.set(key, reading);
    const { kind, value, upcoming } = reading;
    const seenAt = new Date().toISOString();
    if (kind === undefined) {
      const after = this.owed;
      if (after === undefined || !this.isOver(after)) return undefined;
      this.owed = undefined;
      return { kind: 'clear', value, seenAt, after };
    }
    if (isSameEvent(before, reading)) return undefined;
    // Maintenance that is days away must not hold back the all-clear of what is happening now.
    if (kind !== 'upcoming' || this.owed === undefined) this.owed = kind;
    return { kind, value, seenAt, ...(upcoming && { upcoming }) };
  }

  private isOver(notice: NoticeKind): boolean {
    const keys = [KEY_OF[notice], KEY_OF.terminate, KEY_OF.preempt];
    return this.readings.has(KEY_OF[notice]) && keys.every((key) => !this.readings.get(key)?.kind);
  }

  get awaitingAllClear(): NoticeKind | undefined {
    return this.owed;
  }
}
