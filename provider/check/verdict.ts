import type { Dialect } from '../policy/dialect';
import type { Finding } from '../policy/finding';
import { isRecord, keysOf } from '../policy/records';
import { containsUnknown } from '../policy/unknown';
import type { Gap, StackResource } from './stack';

/** What is known of one resource. */
export interface Verdict {
  findings: Finding[];
  /** Why a rule that gives errors could not run. */
  undecided?: Gap;
}

/** Names the attributes that are not known yet. */
export function awaiting({ kind, values }: StackResource, dialect: Dialect): Gap {
  const names = keysOf(kind.judged).flatMap((name) => {
    const value = values[name];
    if (name === 'scheduling' && isRecord(value))
      return keysOf(value).filter((key) => containsUnknown(value[key]));
    return containsUnknown(value) ? [name] : [];
  });
  if (names.length === 0)
    return {
      message: 'A value that the rules need is missing, or cannot be read.',
      fix: 'Put that right first.',
    };
  const unknown = names.map((name) => dialect.name(name)).join(', ');
  return { message: `Not known until apply, or encrypted: ${unknown}.`, fix: 'Write it out where you can.' };
}
