import type { Dialect } from '../policy/dialect';
import type { Finding } from '../policy/finding';
import { keysOf, pick } from '../policy/records';
import { UNKNOWN } from '../policy/unknown';
import { pathsTo } from './json';
import type { Gap, StackResource } from './stack';

/** What is known of one resource. */
export interface Verdict {
  findings: Finding[];
  /** Why a rule that gives errors could not run. */
  undecided?: Gap;
}

/** Names the attributes that are not known yet. */
export function awaiting({ kind, values }: StackResource, dialect: Dialect): Gap {
  const paths = pathsTo(UNKNOWN, pick(values, keysOf(kind.judged)));
  const names = [
    ...new Set(paths.map(([name = '', inner = name]) => (name === 'scheduling' ? inner : name))),
  ];
  if (names.length === 0)
    return {
      message: 'A value that the rules need is missing, or cannot be read.',
      fix: 'Put that right first.',
    };
  const unknown = names.map((name) => dialect.name(name)).join(', ');
  return { message: `Not known until apply, or encrypted: ${unknown}.`, fix: 'Write it out where you can.' };
}
