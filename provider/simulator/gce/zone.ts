/** What else a zone holds that clients of instances read: itself, its operations and its disks. */
import type { Values } from '../../policy/records';
import type { Input, Route } from '../api/route';
import type { GceVm, Vm } from '../world/records';
import type { World } from '../world/world';
import { found, placeOf, resourcePath, ZONE, zonePath } from './paths';
import { LINK_ROOT, renderOperation } from './render';

function readOperation(world: World, input: Input): Values {
  const key = `${zonePath(placeOf(input))}/${input.param('name').replace(/^\w+-/, '')}`;
  return renderOperation(found(world.operations.get(key), resourcePath(input, 'operations')));
}

function readDisk(world: World, input: Input): Values {
  const zone = zonePath(placeOf(input));
  const name = input.param('name');
  const path = resourcePath(input, 'disks');
  const has = (vm: Vm | undefined): vm is GceVm =>
    vm?.cloud === 'gce' && Object.hasOwn(world.whole(vm).disks, name);
  // A boot disk usually has its VM's name, which spares the search.
  const namesake = world.vms.get(`${zone}/instances/${name}`);
  const vm = found(has(namesake) ? namesake : world.vms.rows(`${zone}/`).find(has), path);
  const { sourceImage, sizeGb, type } = found(world.whole(vm).disks[name], path);
  return {
    kind: 'compute#disk',
    name,
    zone: LINK_ROOT + zone,
    selfLink: LINK_ROOT + path,
    status: 'READY',
    sizeGb,
    type: `${LINK_ROOT}${zone}/diskTypes/${type}`,
    sourceImage: sourceImage?.replace(/^(?=projects\/)/, LINK_ROOT),
    users: [LINK_ROOT + vm.id],
  };
}

const OPERATION = {
  path: `${ZONE}/operations/{name}`,
  permission: 'compute.zoneOperations.get',
  read: readOperation,
};

export const ZONE_ROUTES: Route[] = [
  { ...OPERATION, method: 'GET' },
  { ...OPERATION, method: 'POST', path: `${OPERATION.path}/wait`, waits: true },
  { method: 'GET', path: `${ZONE}/disks/{name}`, permission: 'compute.disks.get', read: readDisk },
  {
    method: 'GET',
    path: ZONE,
    permission: 'compute.zones.get',
    read: (world, input) => ({
      kind: 'compute#zone',
      name: input.param('zone'),
      status: world.state.zonesDown.includes(input.param('zone')) ? 'DOWN' : 'UP',
      selfLink: LINK_ROOT + zonePath(placeOf(input)),
    }),
  },
];
