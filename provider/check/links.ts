/** Finds the resource that another one's attribute names. */
import { unlessInvalid } from '../policy/errors';
import { joinGceVmId, lastSegment } from '../policy/gce/vm-id';
import type { Kind } from './kinds';
import type { Stack, StackResource } from './stack';

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** The canonical id of the VM that `reference` names, if it names one. */
function canonicalId({ model }: Kind, reference: unknown): string | undefined {
  return isText(reference) ? unlessInvalid(() => model.parseVmId(reference)) : undefined;
}

/** The id that a VM has, or will have. */
export function idOf({ kind, values: { id, project, zone, name } }: StackResource): string | undefined {
  const named = isText(project) && isText(zone) && isText(name);
  return canonicalId(
    kind,
    named && !isText(id) ? joinGceVmId({ project, zone: lastSegment(zone), name }) : id,
  );
}

const only = <T>(items: readonly T[] = []): T | undefined => (items.length === 1 ? items[0] : undefined);

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

const ANY_INDEX = '[*]';

/** The resources of one role, by address and by a key of the role's own. The index is built on first use. */
class Directory {
  private index?: Map<string, StackResource[]>;

  constructor(
    private readonly stack: Stack,
    private readonly role: Kind['role'],
    private readonly keyOf: (resource: StackResource) => unknown,
  ) {}

  /** Absent unless exactly one resource fits. An address without its index fits only if no other key does. */
  find(keys: readonly string[]): StackResource | undefined {
    const index = (this.index ??= this.build());
    if (index.size === 0) return undefined;
    const fitting = (suffix: string): Set<StackResource> =>
      new Set(keys.flatMap((key) => index.get(key + suffix)?.slice(0, 2) ?? []));
    const exact = fitting('');
    return only([...(exact.size > 0 ? exact : fitting(ANY_INDEX))]);
  }

  private build(): Map<string, StackResource[]> {
    const index = new Map<string, StackResource[]>();
    for (const resource of this.stack.resources.filter(({ kind }) => kind.role === this.role)) {
      const { address } = resource;
      const anyIndex = address.endsWith(']') && address.slice(0, address.lastIndexOf('[')) + ANY_INDEX;
      for (const key of [address, anyIndex, this.keyOf(resource)].filter(isText)) addTo(index, key, resource);
    }
    return index;
  }
}

/** The VM that a policy names: its id if that is known, and its resource if that is in the stack. */
interface Target {
  id?: string;
  vm?: StackResource;
}

export class Links {
  private readonly targets = new Map<StackResource, Target>();
  private readonly vms: Directory;
  private readonly templates: Directory;
  private readonly nodeGroups: Directory;

  constructor(stack: Stack) {
    this.vms = new Directory(stack, 'vm', idOf);
    this.templates = new Directory(stack, 'template', ({ values }) => values.name);
    this.nodeGroups = new Directory(stack, 'node-group', ({ values }) => values.name);
  }

  targetOf(policy: StackResource): Target {
    let target = this.targets.get(policy);
    if (!target) {
      const id = canonicalId(policy.kind, policy.values.instance);
      const vm = this.vms.find(id === undefined ? policy.sourcesOf('instance') : [id]);
      target = { id, vm: vm?.kind.model === policy.kind.model ? vm : undefined };
      this.targets.set(policy, target);
    }
    return target;
  }

  templateOf(vm: StackResource): StackResource | undefined {
    const link = vm.values.sourceInstanceTemplate;
    if (!isText(link)) return this.templates.find(vm.sourcesOf('sourceInstanceTemplate'));
    const template = this.templates.find([lastSegment(link.split('?', 1).join())]);
    const project = template?.values.project;
    const elsewhere = isText(project) && link.includes('projects/') && !link.includes(`projects/${project}/`);
    return elsewhere ? undefined : template;
  }

  nodeGroupNamed(name: string): StackResource | undefined {
    return this.nodeGroups.find([name]);
  }
}
