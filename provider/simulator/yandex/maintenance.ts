/** Maintenance tasks, and the simulated event. */
import type * as z from 'zod/mini';
import { DAY, HOUR } from '../../policy/duration';
import type { Values } from '../../policy/records';
import { expectShape } from '../api/body';
import { ApiError } from '../api/errors';
import { pageOf, unlessEmpty } from '../api/paging';
import type { Change, Input, Route } from '../api/route';
import { requireAtRest } from '../world/lifecycle';
import type { Task, Vm } from '../world/records';
import { beginMaintenance } from '../world/steps';
import { changeTask } from '../world/upcoming';
import { SECOND, timestamp, type World } from '../world/world';
import { parseYandexFilter, type FilterFields } from './filter';
import { found, instanceMethod, pagingOf } from './instances';
import { packed } from './render';
import { RESCHEDULE } from './requests';
import { changeOf } from './writes';

const TASKS = '/compute/v1/maintenances';
/** All folders are in one cloud. */
const CLOUD_ID = 'simulated';
const RESOURCE_TYPE = 'compute.instance';

const OWNERS: Record<string, (task: Task) => string> = {
  cloudId: () => CLOUD_ID,
  folderId: (task) => task.folderId,
  resourceId: (task) => task.vmId,
};

const FILTER_FIELDS: FilterFields = {
  status: (task) => task.status,
  resource_type: () => RESOURCE_TYPE,
  resource_id: (task) => task.vmId,
};

function renderTask({
  id,
  vmId,
  folderId,
  status,
  createdAt,
  startAt,
  latestStartAt,
  startedAt,
  endedAt,
}: Task): Values {
  return {
    id,
    resourcePath: [
      { id: vmId, type: RESOURCE_TYPE },
      { id: folderId, type: 'resource-manager.folder' },
      { id: CLOUD_ID, type: 'resource-manager.cloud' },
    ],
    description: 'Planned maintenance of the host',
    status,
    createdAt: timestamp(createdAt),
    startScheduledAt: timestamp(startAt),
    completionScheduledAt: timestamp(startAt + HOUR * SECOND),
    maxStartScheduledAt: timestamp(latestStartAt),
    startedAt: startedAt && timestamp(startedAt),
    [status === 'CANCELLED' ? 'cancelledAt' : 'succeededAt']: endedAt && timestamp(endedAt),
    userControllable: true,
  };
}

const taskOf = (world: World, { param }: Input): Task =>
  found(world.tasks.get(param('id')), 'Maintenance', param('id'));

function list(world: World, { query }: Input): Values {
  const [owner, ...more] = Object.entries(OWNERS).filter(([name]) => query.get(name));
  if (!owner || more.length > 0)
    throw new ApiError('invalid', 'Give exactly one of cloudId, folderId and resourceId.');
  const [name, ownerOf] = owner;
  const { size, from } = pagingOf(query);
  const matches = parseYandexFilter(query.get('filter') ?? '', FILTER_FIELDS);
  const { items, nextPageToken } = pageOf(world.tasks.entries('', from), size, (task) =>
    ownerOf(task) === query.get(name) && matches(task) ? renderTask(task) : undefined,
  );
  return { maintenances: unlessEmpty(items), nextPageToken };
}

function newStart(
  now: number,
  task: Task,
  { rescheduleType, scheduledAt }: z.infer<typeof RESCHEDULE>,
): number {
  if ((rescheduleType === 'SPECIFIC_TIME') !== (scheduledAt !== undefined)) {
    throw new ApiError('invalid', 'Give scheduledAt with SPECIFIC_TIME, and only with that.');
  }
  if (rescheduleType === 'IMMEDIATE') return now;
  const startAt = scheduledAt === undefined ? task.startAt + DAY * SECOND : Date.parse(scheduledAt);
  if (startAt >= now && startAt <= task.latestStartAt) return startAt;
  throw new ApiError(
    'invalid',
    `The maintenance must start between ${timestamp(now)} and ${timestamp(task.latestStartAt)}.`,
  );
}

function planReschedule(world: World, input: Input): Change {
  const task = taskOf(world, input);
  const startAt = newStart(world.state.now, task, expectShape(RESCHEDULE, input.body));
  if (task.status !== 'SCHEDULED')
    throw new ApiError('precondition', `Maintenance ${task.id} is ${task.status}.`);
  const vm = world.vms.get(task.vmId) as Vm;
  return {
    type: 'RescheduleMaintenance',
    target: task.id,
    targetId: task.id,
    folder: task.folderId,
    apply() {
      vm.upcoming &&= { ...vm.upcoming, startAt };
      changeTask(world, vm, { startAt });
      world.note(vm, 'rescheduled', `Maintenance is moved to ${timestamp(startAt)}.`);
      if (startAt === world.state.now && vm.phase === 'running') beginMaintenance(world, vm);
      world.save(vm);
    },
    response: () => packed('yandex.cloud.maintenance.v2.Maintenance', renderTask(taskOf(world, input))),
  };
}

export const MAINTENANCE_ROUTES: Route[] = [
  { method: 'GET', path: TASKS, permission: 'compute.maintenances.list', read: list },
  {
    method: 'GET',
    path: `${TASKS}/{id}`,
    permission: 'compute.maintenances.get',
    read: (world, input) => renderTask(taskOf(world, input)),
  },
  {
    method: 'POST',
    path: `${TASKS}/{id}:reschedule`,
    permission: 'compute.maintenances.reschedule',
    plan: planReschedule,
  },
  instanceMethod('simulateMaintenanceEvent', (world, vm) => {
    if (!vm.instance.maintenancePolicy)
      throw new ApiError('precondition', 'The instance has no maintenance policy.');
    requireAtRest(vm);
    return changeOf('SimulateInstanceMaintenanceEvent', vm, () => {
      beginMaintenance(world, vm);
      world.save(vm);
    });
  }),
];
