/** Records, as Compute Engine serves them. */
import { HOUR } from '../../policy/duration';
import { canStartMaintenance } from '../../policy/gce/traits';
import type { Values } from '../../policy/records';
import { ApiError } from '../api/errors';
import { operationSuffix } from '../api/operations';
import type { Phase } from '../control/contract';
import { numericId } from '../world/chance';
import { readGceVm } from '../world/judgement';
import type { GceVm, Operation, WholeGceVm } from '../world/records';
import { timestamp, type World } from '../world/world';

export const LINK_ROOT = 'https://www.googleapis.com/compute/v1/';
const WINDOW_MS = 4 * HOUR * 1000;

const STATUSES: Record<Phase, string> = {
  running: 'RUNNING',
  notice: 'RUNNING',
  migrating: 'RUNNING',
  unresponsive: 'RUNNING',
  stopping: 'STOPPING',
  down: 'REPAIRING',
  stopped: 'TERMINATED',
  wiped: 'TERMINATED',
  deleted: 'TERMINATED',
};

/** Maintenance leaves a VM TERMINATED until it restarts. Only a failure has it repaired. */
export const gceStatus = ({ phase, next }: GceVm): string =>
  phase === 'down' && next?.cause === 'maintenance' ? STATUSES.stopped : STATUSES[phase];

export const fingerprintOf = (value: unknown): string =>
  Buffer.from(numericId(0, JSON.stringify(value ?? {})).slice(-8)).toString('base64');

/** A request that gives none is not checked. */
export function requireFingerprint(given: unknown, current: unknown): void {
  if (given !== undefined && given !== current)
    throw new ApiError('stale', 'The fingerprint is invalid, or the resource has changed.');
}

export function renderUpcoming(world: World, vm: GceVm): Values | undefined {
  const { upcoming } = vm;
  if (!upcoming?.announced) return undefined;
  return {
    type: 'SCHEDULED',
    maintenanceStatus: upcoming.started ? 'ONGOING' : 'PENDING',
    canReschedule: !upcoming.started && canStartMaintenance(readGceVm(world, vm).machine),
    windowStartTime: timestamp(upcoming.startAt),
    windowEndTime: timestamp(upcoming.startAt + WINDOW_MS),
    latestWindowStartTime: timestamp(upcoming.latestStartAt),
    maintenanceReasons: ['PLANNED_UPDATE'],
  };
}

export const renderInstance = (world: World, vm: WholeGceVm): Values => ({
  ...vm.instance,
  status: gceStatus(vm),
  resourceStatus: { physicalHost: vm.host, upcomingMaintenance: renderUpcoming(world, vm) },
});

export function renderOperation(operation: Operation): Values {
  const { id, type, target, targetId, message, error, pending } = operation;
  const isSystemEvent = message !== undefined;
  const zone = LINK_ROOT + target.split('/', 4).join('/');
  const name = `${isSystemEvent ? 'systemevent' : 'operation'}-${operationSuffix(operation)}`;
  const time = timestamp(operation.at);
  return {
    kind: 'compute#operation',
    id,
    name,
    zone,
    operationType: type,
    targetLink: LINK_ROOT + target,
    targetId,
    status: pending ? 'RUNNING' : 'DONE',
    statusMessage: message,
    user: isSystemEvent ? 'system' : 'user@example.com',
    progress: pending ? 0 : 100,
    insertTime: time,
    startTime: time,
    endTime: pending ? undefined : time,
    selfLink: `${zone}/operations/${name}`,
    ...(error !== undefined && {
      error: { errors: [{ code: 'INTERNAL_ERROR', message: error }] },
      httpErrorStatusCode: 503,
      httpErrorMessage: 'SERVICE UNAVAILABLE',
    }),
  };
}
