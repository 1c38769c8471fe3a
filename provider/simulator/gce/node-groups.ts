/** Sole-tenant node groups. */
import { isDeepStrictEqual } from 'node:util';
import { CAMEL_CASE } from '../../policy/dialect';
import { refuseIfBlocked } from '../../policy/finding';
import { readNodeGroup } from '../../policy/gce/api';
import { judgeGroup } from '../../policy/gce/rules/node-group';
import { expectShape, withoutNulls } from '../api/body';
import { ApiError } from '../api/errors';
import type { Change, Route } from '../api/route';
import { numericId } from '../world/chance';
import { findingsOf, readGceVm } from '../world/judgement';
import type { GceVm, NodeGroup } from '../world/records';
import type { World } from '../world/world';
import { found, placeOf, resourcePath, ZONE, zonePath, type Place } from './paths';
import { fingerprintOf, LINK_ROOT, requireFingerprint } from './render';
import { INSERT_NODE_GROUP, PATCH_NODE_GROUP } from './requests';

const NODE_GROUP = `${ZONE}/nodeGroups/{name}`;
const MOST_NODES = 100;

function planSave(world: World, type: string, place: Place, group: NodeGroup): Change {
  const nodeGroup = readNodeGroup(group);
  refuseIfBlocked(judgeGroup(nodeGroup, CAMEL_CASE).findings);
  for (const vm of type === 'patch' ? world.vms.rows(`${zonePath(place)}/`) : []) {
    const reading = readGceVm(world, vm as GceVm);
    if (reading.machine.nodeGroupName !== group.name) continue;
    refuseIfBlocked(findingsOf({ ...reading, machine: { ...reading.machine, nodeGroup } }));
  }
  const target = `${zonePath(place)}/nodeGroups/${group.name}`;
  return { type, target, targetId: group.id, apply: () => world.nodeGroups.put(target, group) };
}

export function planInsertNodeGroup(world: World, place: Place, size: number, body: unknown): Change {
  const given = expectShape(INSERT_NODE_GROUP, withoutNulls(body));
  const path = `${zonePath(place)}/nodeGroups/${given.name}`;
  if (!Number.isInteger(size) || size < 0 || size > MOST_NODES)
    throw new ApiError('invalid', `A node group has 0 to ${MOST_NODES} nodes.`);
  if (world.nodeGroups.get(path)) throw new ApiError('exists', `The resource '${path}' already exists`);
  const group = { maintenancePolicy: 'DEFAULT', ...given, id: numericId(world.state.seed, path), size };
  return planSave(world, 'insert', place, group);
}

export const NODE_GROUP_ROUTES: Route[] = [
  {
    method: 'GET',
    path: NODE_GROUP,
    permission: 'compute.nodeGroups.get',
    read(world, input) {
      const path = resourcePath(input, 'nodeGroups');
      const group = found(world.nodeGroups.get(path), path);
      const selfLink = LINK_ROOT + path;
      return {
        kind: 'compute#nodeGroup',
        ...group,
        status: 'READY',
        selfLink,
        fingerprint: fingerprintOf(group),
      };
    },
  },
  {
    method: 'POST',
    path: `${ZONE}/nodeGroups`,
    permission: 'compute.nodeGroups.create',
    plan: (world, input) =>
      planInsertNodeGroup(
        world,
        placeOf(input),
        Number(input.query.get('initialNodeCount') ?? NaN),
        input.body,
      ),
  },
  {
    method: 'PATCH',
    path: NODE_GROUP,
    permission: 'compute.nodeGroups.update',
    plan(world, input) {
      const path = resourcePath(input, 'nodeGroups');
      const group = found(world.nodeGroups.get(path), path);
      const { fingerprint, ...change } = expectShape(PATCH_NODE_GROUP, withoutNulls(input.body));
      requireFingerprint(fingerprint, fingerprintOf(group));
      const patched = { ...group, ...change };
      if (!isDeepStrictEqual(patched.maintenanceWindow, group.maintenanceWindow)) {
        throw new ApiError('invalid', 'The maintenance window of a node group is fixed when it is created.');
      }
      return planSave(world, 'patch', placeOf(input), patched);
    },
  },
];
