/** Diff is by meaning: two spellings of one value are no change. */
import { isDeepStrictEqual } from 'node:util';
import { mapValues, type Values } from '../policy/records';
import type { Attribute, Attributes } from '../policy/schema/shape';
import { containsUnknown } from '../policy/unknown';

function meansTheSame({ meaning }: Attribute, before: unknown, after: unknown): boolean {
  if (containsUnknown(before) || containsUnknown(after)) return false;
  if (isDeepStrictEqual(before, after)) return true;
  if (!meaning || before === undefined || after === undefined) return false;
  return isDeepStrictEqual(meaning(before), meaning(after));
}

/** The attributes whose value changes, or may. */
export function changedAttributes(attributes: Attributes, before: Values, after: Values): string[] {
  return Object.entries(attributes)
    .filter(([name, attribute]) => !meansTheSame(attribute, before[name], after[name]))
    .map(([name]) => name);
}

/** `after`, in which each value that means what it did is spelled as it was. */
export function keepSpelling(attributes: Attributes, before: Values, after: Values): Values {
  return mapValues(attributes, (attribute, name) =>
    meansTheSame(attribute, before[name], after[name]) ? before[name] : after[name],
  );
}

/** The attributes whose change replaces the resource. To write out a default is no change. */
export function replacingAttributes(attributes: Attributes, before: Values, after: Values): string[] {
  return Object.entries(attributes)
    .filter(([, { replaces }]) => replaces)
    .filter(([name, each]) => !meansTheSame(each, before[name] ?? each.default, after[name] ?? each.default))
    .map(([name]) => name);
}
