/** Most resources of a large stack differ only in their names, so each kind of them is judged once. */
import { UNKNOWN } from '../policy/unknown';
import { DEEPEST_ATTRIBUTE } from './json';
import type { Links } from './links';
import type { StackResource } from './stack';

/** A verdict depends on whether a VM has its id yet, and not on which it is. */
const ID_ATTRIBUTES = new Set(['id', 'instanceId']);

function spell(value: unknown, key: string, depth: number): string {
  if (value === UNKNOWN) return '?';
  if (typeof value === 'string') return ID_ATTRIBUTES.has(key) ? '"' : `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  let text = Array.isArray(value) ? '[' : '{';
  if (depth > DEEPEST_ATTRIBUTE) return text;
  for (const name of Object.keys(value))
    text += `${name.length}:${name}${spell((value as Record<string, unknown>)[name], name, depth + 1)},`;
  return `${text}}`;
}

/** Equal for resources whose arguments are right or wrong in the same way. */
function likenessOfArguments(resource: StackResource, links: Links): string {
  const { kind, values } = resource;
  let text = `${kind.model.cloud} ${kind.role} ${typeof values.id}`;
  for (const name of Object.keys(values)) {
    if (!(name in kind.judged)) continue;
    const namesVm = name === 'instance' && links.targetOf(resource).id !== undefined;
    text += `,${name}${namesVm ? '' : spell(values[name], name, 0)}`;
  }
  return text;
}

/** Equal for resources that must get one verdict. Absent if that is not worth working out. */
function likenessOf(resource: StackResource, links: Links): string | undefined {
  const { kind, replaced } = resource;
  if (replaced || (kind.own && kind.role !== 'policy')) return undefined;
  const own = likenessOfArguments(resource, links);
  if (!kind.own && !kind.inherits) return own;
  const source = kind.own ? links.targetOf(resource).vm : links.templateOf(resource);
  const other = source ? likenessOf(source, links) : 'none';
  return other && `${own} on ${other}`;
}

/** A stack with more kinds than this gains less from being remembered than it costs. */
const MOST_KINDS = 500;

/** `work`, done once for all resources that are alike. It must not read their names. */
export function oncePerLikeness<T>(links: Links, work: (resource: StackResource) => T): typeof work {
  const results = new Map<string | undefined, T>();
  return (resource) => {
    const likeness = results.size < MOST_KINDS ? likenessOf(resource, links) : undefined;
    const result = results.get(likeness) ?? work(resource);
    if (likeness !== undefined) results.set(likeness, result);
    return result;
  };
}
