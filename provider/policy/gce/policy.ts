import { formatDuration, parseDuration } from '../duration';
import { choiceField, isWord, type Fields } from '../field';
import { BOOLEAN, DURATION, optional } from '../schema/shape';

export type OnHostMaintenance = 'MIGRATE' | 'TERMINATE';

export interface GcePolicy {
  onHostMaintenance: OnHostMaintenance;
  automaticRestart: boolean;
  /** Seconds. */
  hostErrorTimeout: number | 'default';
}

export const HOST_ERROR_TIMEOUT_SECONDS = { min: 90, max: 330, step: 30 } as const;

export const GCE_FIELDS: Fields<GcePolicy> = {
  onHostMaintenance: choiceField(
    ['MIGRATE', 'TERMINATE'],
    'What the VM does at planned maintenance: `MIGRATE` live, or `TERMINATE`. Default: `MIGRATE` where the machine can, else `TERMINATE`.',
  ),
  automaticRestart: {
    ...optional(
      BOOLEAN,
      'Whether the VM restarts by itself after it was terminated or its host failed. Default: true, and false on Spot.',
    ),
    meaning: (value) => value === true,
    spell: (value) => value,
  },
  hostErrorTimeout: {
    ...optional(
      DURATION,
      'How long an unresponsive VM is given before it counts as failed: 90 to 330 seconds in steps of 30, as seconds or with a unit (`"2m"`). Default: `"default"`, which holds it unset, for up to 330 seconds.',
    ),
    meaning: (value) => (isWord(value, 'default') ? 'default' : parseDuration(value)),
    spell: (value) => (value === 'default' ? value : formatDuration(value)),
  },
};
