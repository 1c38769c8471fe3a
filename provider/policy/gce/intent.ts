import type { Fields } from '../field';
import { PREFER, type Preference, type Resolution } from '../model';
import { pick } from '../records';
import { isSpot, type GceMachine } from './machine';
import { GCE_FIELDS, type GcePolicy } from './policy';
import { catalogRow, migrationObstacle, terminationObstacle } from './traits';

export interface GceIntent {
  prefer?: Preference;
  hostErrorTimeout?: GcePolicy['hostErrorTimeout'];
}

export const GCE_INTENT_FIELDS: Fields<GceIntent> = {
  prefer: PREFER,
  hostErrorTimeout: GCE_FIELDS.hostErrorTimeout,
};

function migrating(machine: GceMachine): Resolution<GcePolicy> {
  const { machineType } = machine;
  const obstacle = migrationObstacle(machine);
  if (obstacle) return { policy: {}, unmet: `${machineType} ${obstacle.because} and cannot live-migrate.` };
  if (catalogRow(machineType)) return { policy: { onHostMaintenance: 'MIGRATE' } };
  return { policy: {}, unmet: `${machineType} is not in the catalog, so it is not known to live-migrate.` };
}

function restarting(machine: GceMachine): Resolution<GcePolicy> {
  const { machineType } = machine;
  if (isSpot(machine)) {
    return { policy: {}, unmet: `${machineType} is a Spot or preemptible VM and cannot restart by itself.` };
  }
  const obstacle = terminationObstacle(machine);
  if (obstacle) return { policy: {}, unmet: `${machineType} ${obstacle.because} and must live-migrate.` };
  return { policy: { onHostMaintenance: 'TERMINATE', automaticRestart: true } };
}

export function resolveGceIntent(machine: GceMachine, intent: GceIntent): Resolution<GcePolicy> {
  const preferred = intent.prefer && { migrate: migrating, restart: restarting }[intent.prefer](machine);
  return {
    ...preferred,
    policy: { ...preferred?.policy, ...pick(intent, ['hostErrorTimeout']) },
  };
}
