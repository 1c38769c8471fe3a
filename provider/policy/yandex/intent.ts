import { formatDuration, parseDuration } from '../duration';
import { isWord, type Fields } from '../field';
import { PREFER, type Preference, type Resolution } from '../model';
import { DURATION, optional } from '../schema/shape';
import { hasGpu, longestGraceSeconds, whyAlwaysStops, type YandexMachine } from './machine';
import type { YandexPolicy } from './policy';

export interface YandexIntent {
  prefer?: Preference;
  maintenanceGracePeriod?: number | 'max';
}

export const YANDEX_INTENT_FIELDS: Fields<YandexIntent> = {
  prefer: PREFER,
  maintenanceGracePeriod: {
    ...optional(
      DURATION,
      'How long a move waits after its notice, as seconds or with a unit, or `"max"`: 60 seconds, or 1 hour with a GPU. A VM gets at most its own limit. Default: the longest for a GPU VM that restarts, and left alone on any other.',
    ),
    meaning: (value) => (isWord(value, 'max') ? 'max' : parseDuration(value)),
    spell: (value) => (value === 'max' ? value : formatDuration(value)),
  },
};

function resolveGrace(
  machine: YandexMachine,
  grace: YandexIntent['maintenanceGracePeriod'],
): Resolution<YandexPolicy> {
  if (grace === undefined) return { policy: {} };
  const longest = longestGraceSeconds(machine);
  if (grace !== 'max' && grace <= longest) return { policy: { maintenanceGracePeriod: grace } };
  const policy = { maintenanceGracePeriod: longest };
  return grace === 'max'
    ? { policy }
    : { policy, unmet: `${machine.platformId} can wait at most ${formatDuration(longest)}.` };
}

export function resolveYandexIntent(machine: YandexMachine, intent: YandexIntent): Resolution<YandexPolicy> {
  const { prefer, maintenanceGracePeriod } = intent;
  const stops = whyAlwaysStops(machine);
  if (stops)
    return {
      policy: {},
      unmet: `${machine.platformId} ${stops} and stops at maintenance, whatever its policy.`,
    };
  if (prefer === undefined) return resolveGrace(machine, maintenanceGracePeriod);
  if (prefer === 'migrate' && hasGpu(machine)) {
    return { policy: {}, unmet: `${machine.platformId} has a GPU and cannot live-migrate.` };
  }
  // RESTART ends a GPU VM's e-mails and tasks, so the grace period is the only warning that it has left.
  const grace = resolveGrace(machine, maintenanceGracePeriod ?? (hasGpu(machine) ? 'max' : undefined));
  return {
    ...grace,
    policy: { maintenancePolicy: prefer === 'migrate' ? 'MIGRATE' : 'RESTART', ...grace.policy },
  };
}
