import { formatDuration, parseDuration } from '../duration';
import { choiceField, type Fields } from '../field';
import { DURATION, optional } from '../schema/shape';

export const UNSPECIFIED = 'MAINTENANCE_POLICY_UNSPECIFIED';

export interface YandexPolicy {
  maintenancePolicy: 'RESTART' | 'MIGRATE' | typeof UNSPECIFIED;
  /** Seconds. */
  maintenanceGracePeriod: number;
}

/** The only spellings that Yandex's own provider takes. */
export const PROVIDER_WORDS: Readonly<Record<YandexPolicy['maintenancePolicy'], string>> = {
  RESTART: 'restart',
  MIGRATE: 'migrate',
  [UNSPECIFIED]: 'unspecified',
};

export const NO_POLICY: Readonly<YandexPolicy> = {
  maintenancePolicy: UNSPECIFIED,
  maintenanceGracePeriod: 0,
};

export const YANDEX_FIELDS: Fields<YandexPolicy> = {
  maintenancePolicy: choiceField(
    ['RESTART', 'MIGRATE', UNSPECIFIED],
    'How the VM moves to another host at planned maintenance: `RESTART`, or `MIGRATE` live, which a GPU VM cannot. Default: `MAINTENANCE_POLICY_UNSPECIFIED` (or `unspecified`), with no notice and no wait.',
    { unspecified: UNSPECIFIED },
  ),
  maintenanceGracePeriod: {
    ...optional(
      DURATION,
      'How long the move waits after its notice: up to 60 seconds, or 1 hour with a GPU, as seconds or with a unit (`"1m"`). Default: 0, with no notice.',
    ),
    meaning: parseDuration,
    spell: formatDuration,
  },
};
