import type { Backend } from '../backend';
import { HostwardError } from '../policy/errors';
import type { CloudName } from '../policy/model';
import { quote } from '../policy/text';
import { SCOPES } from '../resources/places';
import { cloudOf, type AnyVm, type Target } from './cloud';

const YANDEX_ID = /^[a-z0-9]{20}$/;
const NAME = /^[a-z][-_a-z0-9]{0,62}$/;

/** Where to look for a name. */
export interface Scopes {
  project?: string;
  folder?: string;
}

/** Each cloud that is named, with its project or folder. Throws `InvalidValue`. */
export function scopesOf({ project, folder }: Scopes): { cloud: CloudName; scope: string }[] {
  const given: [CloudName, string | undefined][] = [
    ['gce', project],
    ['yandex', folder],
  ];
  return given.flatMap(([cloud, scope]) =>
    scope === undefined ? [] : [{ cloud, scope: SCOPES[cloud].parse(scope) }],
  );
}

async function byId(backend: Backend, name: CloudName, reference: string): Promise<Target[]> {
  const cloud = cloudOf(backend, name);
  const vm = await cloud.vms.get(cloud.model.parseVmId(reference));
  return vm ? [{ cloud, vm }] : [];
}

async function inScope(
  backend: Backend,
  name: CloudName,
  scope: string,
  reference: string,
): Promise<Target[]> {
  const found = !NAME.test(reference)
    ? []
    : name === 'gce'
      ? await backend.gce.findAllByName(scope, reference)
      : [(await backend.yandex.findByName(scope, reference)) ?? []].flat();
  if (found.length > 0)
    return found.map((vm) => ({ cloud: cloudOf(backend, name), vm: vm as unknown as AnyVm }));
  return name === 'yandex' && YANDEX_ID.test(reference) ? byId(backend, name, reference) : [];
}

async function candidates(backend: Backend, reference: string, scopes: Scopes): Promise<Target[]> {
  if (reference.includes('/')) return byId(backend, 'gce', reference);
  const searches = scopesOf(scopes).map(({ cloud, scope }) => inScope(backend, cloud, scope, reference));
  if (searches.length > 0) return (await Promise.all(searches)).flat();
  if (backend.control) {
    const { cloud, id } = await backend.control.vm(reference);
    return byId(backend, cloud, id);
  }
  if (YANDEX_ID.test(reference)) return byId(backend, 'yandex', reference);
  throw new HostwardError(
    `${quote(reference)} is not the id of a VM. Give "projects/PROJECT/zones/ZONE/instances/NAME" or a Yandex Cloud id, or add --project or --folder to look for it by name.`,
  );
}

/** The one VM that an id or a name stands for. */
export async function findVm(backend: Backend, reference: string, scopes: Scopes): Promise<Target> {
  const found = await candidates(backend, reference.trim(), scopes);
  const [only] = found;
  if (only && found.length === 1) return only;
  throw new HostwardError(
    only
      ? `${found.length} VMs are called ${quote(reference)}. Give the id of one: ${found.map(({ vm }) => vm.id).join(', ')}.`
      : `There is no VM ${quote(reference)}. Check its name or id, and its project or folder.`,
  );
}
