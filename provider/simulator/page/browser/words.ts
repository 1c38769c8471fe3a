import { roughDuration } from '../../../policy/duration';
import type { Action, EventOutcome } from '../../../policy/outcome';
import type { VmView } from '../../control/contract';

const ACTIONS: Record<Action, string> = {
  migrate: 'Migrates live',
  restart: 'Restarts',
  stop: 'Stays stopped',
  delete: 'Is deleted',
};

export const secondsBetween = (from: string, to: string): number =>
  (Date.parse(to) - Date.parse(from)) / 1000;

export const dateAndTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 19)}`;

export const count = (number: number): string => number.toLocaleString('en');

export const actionOf = ({ action }: EventOutcome): string => ACTIONS[action];

export const noticeOf = ({ noticeSeconds }: EventOutcome): string =>
  noticeSeconds > 0 ? `${roughDuration(noticeSeconds)} notice` : 'no notice';

/** The policy as a word, and the rest of it as a note. */
export function policyOf({ cloud, policy }: VmView): [word: string, note: string] {
  if (cloud === 'yandex') {
    const word = String(policy.maintenancePolicy).replace('MAINTENANCE_POLICY_', '');
    return [word, `grace ${String(policy.maintenanceGracePeriod)}`];
  }
  const timeout = policy.hostErrorTimeout === 'default' ? '' : `, timeout ${String(policy.hostErrorTimeout)}`;
  return [String(policy.onHostMaintenance), `${policy.automaticRestart ? 'auto' : 'no'} restart${timeout}`];
}

export function whatIsNext({ phase, upcoming, nextChange }: VmView, now: string): string {
  const within = (time: string): string => roughDuration(secondsBetween(now, time));
  if (phase === 'running') return upcoming === undefined ? '' : `event in ${within(upcoming)}`;
  return nextChange === undefined ? '' : `${within(nextChange)} left`;
}
