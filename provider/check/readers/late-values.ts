/**
 * A plan's `configuration` leaves out `locals` and `dynamic` blocks. The one trace of what they refer to is
 * `relevant_attributes`, which lists the attributes that the plan's changes use, without saying where.
 */
import type { Values } from '../../policy/records';
import { pathsTo, recordOf, recordsOf, stringsOf, valueAt, type Path } from '../json';

/**
 * For each module that has a value not known until apply, by its prefix (`module.a.module.b.`): the
 * references to those that are settings, and in use.
 */
export type LateValues = ReadonlyMap<string, readonly string[]>;

/** The key of one instance in an address: `[0]` or `["a"]`. */
export const INDEX = /\[(?:\d+|"[^"\\]*(?:\\.[^"\\]*)*")\]/g;
const MODULE_PREFIX = /^(?:module\.[^.]+\.)*/;
const WITHOUT_RELEVANT_ATTRIBUTES = /^(0|1\.[01])\./;

export const withoutIndexes = (address: string): string => address.replace(INDEX, '');

/** A setting may decide whether a block exists. What a cloud gives is ids and addresses, which only fill blocks in. */
const holdsSettings = ({ mode, type }: Values): boolean =>
  type === 'terraform_data' ||
  (mode === 'data' && typeof type === 'string' && !/^(google|yandex)_/.test(type));

/** By resource. An empty path stands for the whole of it. */
function usedAttributes(plan: Values): Map<string, Map<string | undefined, Path>> {
  const used = new Map<string, Map<string | undefined, Path>>();
  for (const { resource, attribute } of recordsOf(plan.relevant_attributes)) {
    if (typeof resource !== 'string') continue;
    const [address, path] = [withoutIndexes(resource), stringsOf(attribute).slice(0, 1)];
    used.set(address, (used.get(address) ?? new Map<string | undefined, Path>()).set(path[0], path));
  }
  return used;
}

/** Absent if the plan's engine does not say what is used. */
export function readLateValues(plan: Values): LateValues | undefined {
  const version = plan.terraform_version;
  if (typeof version !== 'string' || WITHOUT_RELEVANT_ATTRIBUTES.test(version)) return undefined;
  const used = usedAttributes(plan);
  const late = new Map<string, string[]>();

  for (const entry of recordsOf(plan.resource_changes)) {
    const { address, change } = entry;
    const isSetting = holdsSettings(entry);
    if (typeof address !== 'string' || (!isSetting && used.size === 0)) continue;
    const resource = withoutIndexes(address);
    const [prefix = ''] = MODULE_PREFIX.exec(resource) ?? [];
    const isLate = (path: Path): boolean =>
      pathsTo(true, valueAt(recordOf(change).after_unknown, path)).length > 0;
    const paths = [...(used.get(resource)?.values() ?? [])].filter(isLate);
    // What only a module's `for_each` uses is not listed, so a setting counts whether it is or not.
    if (paths.length === 0 && !(isSetting && isLate([]))) continue;
    const settings = late.get(prefix) ?? [];
    if (isSetting) settings.push(...paths.map((path) => [resource.slice(prefix.length), ...path].join('.')));
    late.set(prefix, settings);
  }
  return late;
}
