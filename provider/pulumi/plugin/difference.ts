/** The answer to `Diff`: whether a resource changes, and which of its inputs do. */
import { inputAttributes } from '../../policy/inputs';
import type { Values } from '../../policy/records';
import { changedAttributes, replacingAttributes } from '../../resources/difference';
import type { Resource } from '../../resources/resource';
import { CHANGES, DIFF_KIND, type Response } from './messages';

function kindOf(before: unknown, after: unknown): number {
  if (before === undefined) return DIFF_KIND.add;
  return after === undefined ? DIFF_KIND.delete : DIFF_KIND.update;
}

/** `changesAnyway` is for what no input shows, such as a VM that has drifted. */
export function difference(
  resource: Resource,
  before: Values,
  after: Values,
  changesAnyway = false,
): Response {
  const inputs = inputAttributes(resource.attributes);
  const diffs = changedAttributes(inputs, before, after);
  const replaces = replacingAttributes(inputs, before, after);
  const entries = diffs.map((name) => {
    const kind = kindOf(before[name], after[name]) + Number(replaces.includes(name));
    return [name, { kind }] as const;
  });
  return {
    changes: changesAnyway || diffs.length > 0 ? CHANGES.some : CHANGES.none,
    diffs,
    replaces,
    deleteBeforeReplace: replaces.length > 0 && resource.deletesFirst,
    detailedDiff: Object.fromEntries(entries),
    hasDetailedDiff: true,
  };
}
