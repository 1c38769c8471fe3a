/** A resource as a program gives it, before any provider has planned it: in Pulumi, or in CDKTF. */
import { isRecord, mapValues, type Values } from '../../policy/records';
import { DEEPEST_ATTRIBUTE } from '../json';
import type { Kind } from '../kinds';
import type { StackResource } from '../stack';

/** Replaces each part of `value` for which `translate` gives something, and drops what is too deep to be read. */
export function rewrite(value: unknown, translate: (part: unknown) => unknown, depth = 0): unknown {
  if (value === undefined || depth > DEEPEST_ATTRIBUTE) return undefined;
  const part = translate(value) ?? value;
  const member = (item: unknown): unknown => rewrite(item, translate, depth + 1);
  if (Array.isArray(part)) return part.map(member);
  return isRecord(part) ? mapValues(part, member) : (part ?? undefined);
}

/** Changes `inputs`, and gives it back. */
export function withProviderDefaults({ schedulingDefaults }: Kind, inputs: Values): Values {
  if (isRecord(inputs.scheduling))
    inputs.scheduling = Object.assign({}, schedulingDefaults, inputs.scheduling);
  return inputs;
}

/** `enforces` for a program's own inputs, given the paths whose changes it ignores, in either spelling. */
export function enforcesUnless(ignoredPaths: readonly string[]): StackResource['enforces'] {
  const plain = (path: string): string => `${path.replace(/\[\d+\]|\.\d+|_/g, '').toLowerCase()}.`;
  return (path) => !ignoredPaths.some((ignored) => ignored === '*' || plain(path).startsWith(plain(ignored)));
}
