import * as z from 'zod/mini';
import type { Values } from '../../policy/records';
import { expectShape } from '../api/body';
import { ApiError } from '../api/errors';
import { pageOf, readPaging, unlessEmpty, type Paging } from '../api/paging';
import type { Change, Input, Route } from '../api/route';
import { deleteVm, requireAtRest, requireStartable, startVm, stopVm } from '../world/lifecycle';
import type { Operation, WholeYandexVm, YandexVm } from '../world/records';
import type { World } from '../world/world';
import { parseYandexFilter, type FilterFields } from './filter';
import { renderInstance, renderOperation } from './render';
import { ID } from './requests';
import { changeOf, planCreate, planUpdate, withInstance } from './writes';

const INSTANCES = '/compute/v1/instances';
const INSTANCE = `${INSTANCES}/{id}`;

const PAGE_SIZES = { usual: 100, largest: 1000 };

const LIST_QUERY = z.object({ folderId: ID });
const GET_QUERY = z.object({ view: z.optional(z.enum(['BASIC', 'FULL'])) });

const FILTER_FIELDS: FilterFields = {
  id: (instance) => instance.id,
  name: (instance) => instance.name,
  created_at: (instance) => instance.createdAt,
  status: (instance) => instance.status,
  zone_id: (instance) => instance.zoneId,
  platform_id: (instance) => instance.platformId,
  host_id: (instance) => instance.hostId,
};

export function pagingOf(query: URLSearchParams): Paging {
  if (query.get('orderBy')) throw new ApiError('invalid', 'The simulator lists only in the default order.');
  return readPaging(query, 'pageSize', PAGE_SIZES);
}

export function found<T>(resource: T | undefined, kind: string, id: string): T {
  if (resource === undefined) throw new ApiError('not-found', `${kind} ${id} not found`);
  return resource;
}

const instanceOf = (world: World, { param }: Input): WholeYandexVm =>
  world.whole(found(world.vms.get(param('id')), 'Instance', param('id')) as YandexVm);

function list(world: World, { query }: Input): Values {
  const { folderId } = expectShape(LIST_QUERY, Object.fromEntries(query));
  const { size, from } = pagingOf(query);
  const matches = parseYandexFilter(query.get('filter') ?? '', FILTER_FIELDS);
  const { items, nextPageToken } = pageOf(world.folders.entries(`${folderId}/`, from), size, (id) => {
    const instance = renderInstance(world.whole(world.vms.get(id) as YandexVm));
    return matches(instance) ? instance : undefined;
  });
  return { instances: unlessEmpty(items), nextPageToken };
}

function listOperations(world: World, input: Input): Values {
  const { size, from } = pagingOf(input.query);
  const keys = world.operationsByTarget.entries(`${instanceOf(world, input).id}/`, from);
  const { items, nextPageToken } = pageOf(keys, size, (key) =>
    renderOperation(world.operations.get(key) as Operation),
  );
  return { operations: unlessEmpty(items), nextPageToken };
}

export function instanceMethod(name: string, plan: (world: World, vm: WholeYandexVm) => Change): Route {
  return {
    method: 'POST',
    path: `${INSTANCE}:${name}`,
    permission: `compute.instances.${name}`,
    plan: (world, input) => plan(world, instanceOf(world, input)),
  };
}

export const INSTANCE_ROUTES: Route[] = [
  {
    method: 'GET',
    path: INSTANCE,
    permission: 'compute.instances.get',
    read: (world, input) =>
      renderInstance(instanceOf(world, input), expectShape(GET_QUERY, Object.fromEntries(input.query)).view),
  },
  { method: 'GET', path: INSTANCES, permission: 'compute.instances.list', read: list },
  // No simulated VM belongs to a group.
  {
    method: 'GET',
    path: '/compute/v1/instanceGroups',
    permission: 'compute.instanceGroups.list',
    read: () => ({}),
  },
  {
    method: 'GET',
    path: `${INSTANCE}/operations`,
    permission: 'compute.instances.listOperations',
    read: listOperations,
  },
  {
    method: 'GET',
    path: '/operations/{id}',
    permission: 'operations.get',
    read: (world, { param }) =>
      renderOperation(found(world.operations.get(param('id')), 'Operation', param('id'))),
  },
  {
    method: 'POST',
    path: INSTANCES,
    permission: 'compute.instances.create',
    plan: (world, { body }) => planCreate(world, body),
  },
  {
    method: 'PATCH',
    path: INSTANCE,
    permission: 'compute.instances.update',
    plan: (world, input) => planUpdate(world, instanceOf(world, input), input.body),
  },
  {
    ...instanceMethod('delete', (world, vm) => changeOf('DeleteInstance', vm, () => deleteVm(world, vm))),
    method: 'DELETE',
    path: INSTANCE,
  },
  instanceMethod('start', (world, vm) => {
    requireStartable(world, vm);
    return withInstance(
      vm,
      changeOf('StartInstance', vm, () => startVm(world, vm)),
    );
  }),
  instanceMethod('stop', (world, vm) => changeOf('StopInstance', vm, () => stopVm(world, vm))),
  instanceMethod('restart', (world, vm) => {
    requireAtRest(vm);
    return changeOf('RestartInstance', vm, () => {
      stopVm(world, vm);
      startVm(world, vm);
    });
  }),
];
