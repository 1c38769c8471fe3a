import { quote } from '../../policy/text';
import type { KeyName, NoticeKind, UpcomingMaintenance } from './events';
import type { Reply } from './metadata';
import { isNothingUpcoming, readUpcoming } from './upcoming';

/** What a key says. Without a `kind`, nothing is pending. */
export interface Reading {
  value: string;
  kind?: NoticeKind;
  upcoming?: UpcomingMaintenance;
}

export interface Key {
  name: KeyName;
  path: string;
  /** Throws on a reply that says neither that something is pending nor that nothing is. */
  read(reply: Reply): Reading;
}

function bodyOf({ status, body }: Reply): string {
  if (status !== 200) throw new Error(`HTTP ${status}`);
  return body;
}

function wordKey(name: KeyName, words: Record<string, NoticeKind | undefined>): Key {
  return {
    name,
    path: name,
    read(reply) {
      const value = bodyOf(reply).replace(/^"(\w+)"$/, '$1');
      if (!Object.hasOwn(words, value)) throw new Error(`unexpected value ${quote(value)}`);
      return { value, kind: words[value] };
    },
  };
}

export const KEYS: readonly Key[] = [
  wordKey('maintenance-event', {
    NONE: undefined,
    MIGRATE_ON_HOST_MAINTENANCE: 'migrate',
    TERMINATE_ON_HOST_MAINTENANCE: 'terminate',
  }),
  wordKey('preempted', { FALSE: undefined, TRUE: 'preempt' }),
  {
    name: 'upcoming-maintenance',
    path: 'upcoming-maintenance?alt=json',
    read(reply) {
      const upcoming = isNothingUpcoming(reply) ? undefined : readUpcoming(bodyOf(reply));
      return upcoming ? { value: reply.body, kind: 'upcoming', upcoming } : { value: 'NONE' };
    },
  },
];
