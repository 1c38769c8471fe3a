import { GCE_NAME, GCE_PROJECT } from '../../policy/gce/vm-id';
import { quote } from '../../policy/text';
import { ApiError } from '../api/errors';
import type { Input } from '../api/route';
import type { GceVm, WholeGceVm } from '../world/records';
import type { World } from '../world/world';

export const PROJECT = '/compute/v1/projects/{project}';
export const ZONE = `${PROJECT}/zones/{zone}`;
export const INSTANCE = `${ZONE}/instances/{name}`;

export interface Place {
  project: string;
  zone: string;
}

export const placeOf = ({ param }: Input): Place => ({ project: param('project'), zone: param('zone') });

export function zonePath({ project, zone }: Place): string {
  if (!GCE_PROJECT.test(project))
    throw new ApiError('invalid', `Invalid value for field "project": ${quote(project)}.`);
  if (!GCE_NAME.test(zone)) throw new ApiError('invalid', `Invalid value for field "zone": ${quote(zone)}.`);
  return `projects/${project}/zones/${zone}`;
}

/** The path of the zonal resource that a route's `{name}` names. */
export const resourcePath = (input: Input, collection: string): string =>
  `${zonePath(placeOf(input))}/${collection}/${input.param('name')}`;

export function found<T>(resource: T | undefined, path: string): T {
  if (resource === undefined) throw new ApiError('not-found', `The resource '${path}' was not found`);
  return resource;
}

export function instanceOf(world: World, input: Input): WholeGceVm {
  const id = resourcePath(input, 'instances');
  return world.whole(found(world.vms.get(id), id) as GceVm);
}
