/** A fleet: VMs in the shape in which resources declare them, created through the clouds' own checks. */
import { HostwardError } from '../../policy/errors';
import { readFields, type Fields } from '../../policy/field';
import { gceCreateBody, type NewGceVm } from '../../policy/gce/create';
import { DECLARED_GCE_VM } from '../../policy/gce/declared';
import { GCE_FIELDS } from '../../policy/gce/policy';
import { isRecord, type Values } from '../../policy/records';
import { conform } from '../../policy/schema/conform';
import {
  mapOf,
  NUMBER,
  objectOf,
  optional,
  STRING,
  type Attributes,
  type Shape,
} from '../../policy/schema/shape';
import { either, quote, suggest } from '../../policy/text';
import { yandexCreateBody, type NewYandexVm } from '../../policy/yandex/create';
import { DECLARED_YANDEX_VM } from '../../policy/yandex/declared';
import { YANDEX_FIELDS } from '../../policy/yandex/policy';
import type { Change } from '../api/route';
import { planInsert } from '../gce/insert';
import { planInsertNodeGroup } from '../gce/node-groups';
import type { World } from '../world/world';
import { planCreate } from '../yandex/writes';

const MOST_VMS = 100_000;
const LARGEST_FLEET_MIB = 64;
const DEFAULT_SCOPE = 'demo';
const DEFAULT_ZONE = { gce: 'us-central1-a', yandex: 'ru-central1-a' };

const text = optional(STRING, '');
const COMMON = {
  name: text,
  count: optional(NUMBER, ''),
  labels: optional(mapOf(STRING), ''),
  metadata: optional(mapOf(STRING), ''),
};

const entryShape = (attributes: Attributes, uid: string): Shape =>
  objectOf(
    'Entry',
    Object.fromEntries(Object.entries({ ...COMMON, ...attributes }).filter(([name]) => name !== uid)),
  );

const GCE_ENTRY = entryShape({ project: text, ...DECLARED_GCE_VM.attributes, ...GCE_FIELDS }, 'instanceId');
const YANDEX_ENTRY = entryShape(
  { folderId: text, zoneId: text, ...DECLARED_YANDEX_VM.attributes, ...YANDEX_FIELDS },
  'id',
);

function refuseStrangers(value: Values, names: string[], path = ''): void {
  const stranger = Object.keys(value).find((name) => !names.includes(name));
  if (stranger === undefined) return;
  const likely = suggest(stranger, names);
  throw new HostwardError(
    `There is no field ${quote(path + stranger)}. ${likely ? `Did you mean ${quote(likely)}?` : `Use ${either(names)}.`}`,
  );
}

/** `conform` drops what it does not know, which in a fleet is a slip of the pen. */
function refuseUnknownFields(shape: Shape, value: unknown, path = ''): void {
  if (shape.kind === 'list' && Array.isArray(value)) {
    for (const item of value) refuseUnknownFields(shape.element, item, path);
  } else if (shape.kind === 'object' && isRecord(value)) {
    refuseStrangers(value, Object.keys(shape.attributes), path);
    for (const [name, member] of Object.entries(value)) {
      refuseUnknownFields(shape.attributes[name]?.shape ?? STRING, member, `${path}${name}.`);
    }
  }
}

const policyOf = <Policy>(fields: Fields<Policy>, entry: Values): Partial<Policy> =>
  readFields(fields, entry) as Partial<Policy>;

function planner(world: World, entry: Values): (name: string) => Change {
  if (entry.machineType === undefined) {
    const vm = { folderId: DEFAULT_SCOPE, zoneId: DEFAULT_ZONE.yandex, ...entry } as NewYandexVm;
    const body = yandexCreateBody(vm, policyOf(YANDEX_FIELDS, entry));
    return (name) => planCreate(world, { ...body, name });
  }
  const vm = { project: DEFAULT_SCOPE, zone: DEFAULT_ZONE.gce, ...entry } as NewGceVm & { project: string };
  const body = gceCreateBody(vm, policyOf(GCE_FIELDS, entry));
  return (name) => planInsert(world, vm, { ...body, name });
}

/** `loaded` is what the entries so far have come to. */
function addVms(world: World, given: Values, loaded: { ids: string[]; size: number }): void {
  const { ids } = loaded;
  if ('machineType' in given === 'platformId' in given) {
    throw new HostwardError(
      'Give either a machineType, for Compute Engine, or a platformId, for Yandex Cloud.',
    );
  }
  const shape = 'machineType' in given ? GCE_ENTRY : YANDEX_ENTRY;
  refuseUnknownFields(shape, given);
  const entry = conform(shape, given) as Values & { name?: string; count?: number };
  const { name, count } = entry;
  if (!name) throw new HostwardError('Give it a name.');
  if (!entry.machineType && !entry.platformId)
    throw new HostwardError('Its machineType or platformId is empty.');
  if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
    throw new HostwardError(`Its count, ${count}, is not a whole number.`);
  }
  if (ids.length + (count ?? 1) > MOST_VMS) throw new HostwardError(`A fleet holds at most ${MOST_VMS} VMs.`);
  loaded.size += JSON.stringify(entry).length * (count ?? 1);
  if (loaded.size > LARGEST_FLEET_MIB * 2 ** 20)
    throw new HostwardError(`A fleet takes at most ${LARGEST_FLEET_MIB} MiB, with each count written out.`);
  const plan = planner(world, entry);
  for (let number = 1; number <= (count ?? 1); number++) {
    const change = plan(count === undefined ? name : `${name}-${number}`);
    change.apply();
    ids.push(change.target);
  }
}

function addNodeGroup(
  world: World,
  { project = DEFAULT_SCOPE, zone = DEFAULT_ZONE.gce, size = 2, ...body }: Values,
): void {
  planInsertNodeGroup(world, { project: String(project), zone: String(zone) }, Number(size), body).apply();
}

function forEachEntry(fleet: Values, list: string, add: (entry: Values) => void): void {
  const entries = fleet[list] ?? [];
  if (!Array.isArray(entries)) throw new HostwardError(`${quote(list)} must be a list.`);
  entries.forEach((entry: unknown, index) => {
    try {
      if (!isRecord(entry)) throw new HostwardError(`${quote(entry)} is not an object.`);
      add(entry);
    } catch (error) {
      if (!(error instanceof HostwardError)) throw error;
      const name = isRecord(entry) && typeof entry.name === 'string' ? ` (${quote(entry.name)})` : '';
      throw new HostwardError(
        `Entry ${index + 1} of ${list}${name}: ${error.message.replace(/(?<![.?)])$/, '.')} Nothing was loaded.`,
      );
    }
  });
}

/** Returns the new VMs' ids. */
export function loadFleet(world: World, fleet: unknown): string[] {
  if (!isRecord(fleet) || !(fleet.vms ?? fleet.nodeGroups)) {
    throw new HostwardError('A fleet is an object with a list under "vms".');
  }
  refuseStrangers(fleet, ['vms', 'nodeGroups']);
  const loaded = { ids: [], size: 0 };
  forEachEntry(fleet, 'nodeGroups', (entry) => addNodeGroup(world, entry));
  forEachEntry(fleet, 'vms', (entry) => addVms(world, entry, loaded));
  return loaded.ids;
}
