import { readEach, type Readers, type TentativeMembers } from '../unknown';
import { isSpot, type GceMachine } from './machine';
import type { GcePolicy } from './policy';
import { migrationObstacle } from './traits';

const OMITTED: Readers<GceMachine, GcePolicy> = {
  onHostMaintenance: (machine) => (isSpot(machine) ? 'TERMINATE' : 'MIGRATE'),
  automaticRestart: (machine) => !isSpot(machine),
  hostErrorTimeout: () => 'default',
};

const LEGAL: Readers<GceMachine, GcePolicy> = {
  ...OMITTED,
  onHostMaintenance: (machine) => (migrationObstacle(machine) ? 'TERMINATE' : 'MIGRATE'),
};

export function omittedPolicy(machine: TentativeMembers<GceMachine>): TentativeMembers<GcePolicy> {
  return readEach(machine, OMITTED) as TentativeMembers<GcePolicy>;
}

export function defaultPolicy(machine: TentativeMembers<GceMachine>): TentativeMembers<GcePolicy> {
  return readEach(machine, LEGAL) as TentativeMembers<GcePolicy>;
}
