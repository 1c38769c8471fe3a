/** A resource as a program gives it, before any provider has planned it: in Pulumi, or in CDKTF. */
import { isRecord, type Values } from '../../policy/records';
import type { Kind } from '../kinds';
import type { StackResource } from '../stack';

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
