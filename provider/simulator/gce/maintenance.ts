import { MINUTE } from '../../policy/duration';
import { canSimulateMaintenance } from '../../policy/gce/traits';
import { ApiError } from '../api/errors';
import type { Route } from '../api/route';
import { outcomeOf, readGceVm } from '../world/judgement';
import { requireAtRest } from '../world/lifecycle';
import type { GceVm } from '../world/records';
import { beginMaintenance } from '../world/steps';
import { schedule } from '../world/upcoming';
import { SECOND, type World } from '../world/world';
import { instanceMethod } from './instances';
import { renderUpcoming } from './render';

const EXTENDED_NOTICE_MS = 5 * MINUTE * SECOND;

const beginning = (world: World, vm: GceVm) => (): void => {
  beginMaintenance(world, vm);
  world.save(vm);
};

export const MAINTENANCE_ROUTES: Route[] = [
  instanceMethod('performMaintenance', (world, vm) => {
    if (renderUpcoming(world, vm)?.canReschedule !== true) {
      throw new ApiError('precondition', 'There is no reschedulable upcoming maintenance.');
    }
    requireAtRest(vm);
    return beginning(world, vm);
  }),
  instanceMethod('simulateMaintenanceEvent', (world, vm, { query }) => {
    const { machine } = readGceVm(world, vm);
    if (!canSimulateMaintenance(machine)) {
      throw new ApiError('precondition', `Maintenance cannot be simulated on ${machine.machineType}.`);
    }
    requireAtRest(vm);
    if (query.get('withExtendedNotifications')?.toLowerCase() !== 'true') return beginning(world, vm);
    if (outcomeOf(world, vm).maintenance.advanceNoticeDays === 0) {
      throw new ApiError('precondition', `${machine.machineType} gets no notice of upcoming maintenance.`);
    }
    return () => {
      schedule(world, vm, world.state.now + EXTENDED_NOTICE_MS);
      world.save(vm);
    };
  }),
];
