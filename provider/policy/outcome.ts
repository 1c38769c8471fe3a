import { formatDuration } from './duration';
import { computed, NUMBER, objectOf, oneOf, STRING, type Attribute, type ObjectShape } from './schema/shape';

const ACTIONS = ['migrate', 'restart', 'stop', 'delete'] as const;
const LOCAL_SSD_FATES = ['none', 'kept', 'best-effort', 'lost'] as const;

export type Action = (typeof ACTIONS)[number];
export type LocalSsdFate = (typeof LOCAL_SSD_FATES)[number];

/** What one kind of host event does to a VM. `OUTCOME` describes each member. */
export interface EventOutcome {
  action: Action;
  advanceNoticeDays: number;
  noticeSeconds: number;
  shutdownSeconds: number;
  localSsd: LocalSsdFate;
  localSsdRecoverySeconds: number;
  maxWaitSeconds: number;
}

export interface Outcome {
  maintenance: EventOutcome;
  hostError: EventOutcome;
  summary: string;
}

const EVENT_OUTCOME = objectOf('EventOutcome', {
  action: computed(
    oneOf(ACTIONS),
    'Whether the VM migrates live, restarts by itself, stays stopped or is deleted.',
  ),
  advanceNoticeDays: computed(NUMBER, 'Days by which the cloud announces the event; 0 if it does not.'),
  noticeSeconds: computed(NUMBER, 'Seconds of notice in the metadata service; 0 if none is promised.'),
  shutdownSeconds: computed(
    NUMBER,
    'Seconds from the soft power-off to the forced one; 0 if none is promised.',
  ),
  localSsd: computed(
    oneOf(LOCAL_SSD_FATES),
    'What becomes of local SSD data: `best-effort` if it survives only when recovered in time, `none` without such a disk.',
  ),
  localSsdRecoverySeconds: computed(NUMBER, 'Seconds for which a restart may wait for local SSD data.'),
  maxWaitSeconds: computed(
    NUMBER,
    'The longest, in seconds, from the notice or the failure until the cloud migrates, restarts or gives up the VM. Booting comes on top.',
  ),
} satisfies Record<keyof EventOutcome, Attribute>);

export const OUTCOME: ObjectShape = objectOf('Outcome', {
  maintenance: computed(EVENT_OUTCOME, 'At planned maintenance of the host.'),
  hostError: computed(EVENT_OUTCOME, 'When the host fails or the VM stops responding.'),
  summary: computed(STRING, 'Both, in words.'),
} satisfies Record<keyof Outcome, Attribute>);

/** What a cloud knows about an event. Waits that it leaves out are zero. */
export type EventFacts = Pick<EventOutcome, 'action' | 'localSsd'> &
  Partial<Omit<EventOutcome, 'maxWaitSeconds'>> & { detectionSeconds?: number; hostDownSeconds?: number };

function complete(facts: EventFacts): EventOutcome {
  const { action, localSsd, advanceNoticeDays = 0, noticeSeconds = 0, shutdownSeconds = 0 } = facts;
  const { localSsdRecoverySeconds = 0, detectionSeconds = 0, hostDownSeconds = 0 } = facts;
  const maxWaitSeconds =
    detectionSeconds + noticeSeconds + shutdownSeconds + Math.max(localSsdRecoverySeconds, hostDownSeconds);
  return {
    action,
    advanceNoticeDays,
    noticeSeconds,
    shutdownSeconds,
    localSsd,
    localSsdRecoverySeconds,
    maxWaitSeconds,
  };
}

const VERBS: Record<Action, string> = {
  migrate: 'migrates live',
  restart: 'restarts',
  stop: 'stays stopped',
  delete: 'is deleted',
};

const DATA_CLAUSES: Record<LocalSsdFate, string> = {
  none: '',
  kept: ', and keeps its local SSD data',
  'best-effort': ', and keeps its local SSD data if that is recovered in time',
  lost: ', and loses its local SSD data',
};

function noticeClause({ noticeSeconds, advanceNoticeDays }: EventOutcome): string {
  const announced = `announced ${advanceNoticeDays} days ahead`;
  if (noticeSeconds === 0) return advanceNoticeDays > 0 ? ` as ${announced}` : ' with no notice';
  return ` after ${formatDuration(noticeSeconds)} of notice${advanceNoticeDays > 0 ? ` (${announced})` : ''}`;
}

export const describeMaintenance = (event: EventOutcome): string =>
  `At maintenance it ${VERBS[event.action]}${noticeClause(event)}${DATA_CLAUSES[event.localSsd]}.`;

export function outcomeOf(atMaintenance: EventFacts, atHostError: EventFacts): Outcome {
  const maintenance = complete(atMaintenance);
  const hostError = complete(atHostError);
  const summary =
    `${describeMaintenance(maintenance)} ` +
    `At a host error it ${VERBS[hostError.action]}${DATA_CLAUSES[hostError.localSsd]}.`;
  return { maintenance, hostError, summary };
}

const DATA_RISK: Record<LocalSsdFate, number> = { none: 0, kept: 0, 'best-effort': 1, lost: 2 };

/** Whether some event puts local SSD data at more risk `after` than `before`. */
export function risksMoreData(before: Outcome, after: Outcome): boolean {
  return (['maintenance', 'hostError'] as const).some(
    (event) => DATA_RISK[after[event].localSsd] > DATA_RISK[before[event].localSsd],
  );
}
