/** Values that mean something to a person, but that the official providers pass on to fail at apply. */
import type { Dialect } from '../../policy/dialect';
import { formatGoDuration } from '../../policy/duration';
import { InvalidValue } from '../../policy/errors';
import type { Field } from '../../policy/field';
import type { Finding } from '../../policy/finding';
import { GCE_FIELDS } from '../../policy/gce/policy';
import type { CloudName } from '../../policy/model';
import type { Values } from '../../policy/records';
import { findingOf, type Problem, type RuleInfo } from '../../policy/rule';
import { either, quote } from '../../policy/text';
import { UNKNOWN } from '../../policy/unknown';
import { PROVIDER_WORDS, YANDEX_FIELDS } from '../../policy/yandex/policy';
import { setAt, valueAt, type Path } from '../json';
import { GOOGLE_SPELLING, GRACE_NEVER_SETTLES, YANDEX_SPELLING } from '../rules';

type Slip = Pick<Problem, 'message' | 'fix'> & { rule: RuleInfo };

interface Trap<T extends string | number = string | number> {
  readonly path: Path;
  readonly field: Pick<Field<T>, 'meaning'>;
  /** `meant` is absent if the text means nothing. */
  check(text: string, meant: T | undefined): Slip | undefined;
}

function wordTrap(path: Path, field: Trap['field'], rule: RuleInfo, words: readonly string[]): Trap {
  const choices = either(words.map(quote));
  return {
    path,
    field,
    check(text, meant) {
      if (words.includes(text)) return undefined;
      const message = `${quote(text)} fails at apply: it must be written ${choices}.`;
      return { rule, message, fix: meant === undefined ? 'Set it to one of them.' : { set: meant } };
    },
  };
}

const GO_DURATION = /^(0|((\d+(\.\d*)?|\.\d+)(ms|s|m|h))+)$/;

const GRACE_TRAP: Trap<number> = {
  path: ['maintenanceGracePeriod'],
  field: YANDEX_FIELDS.maintenanceGracePeriod,
  check(text, meant) {
    if (meant === undefined || !GO_DURATION.test(text)) {
      const message = `${quote(text)} fails at apply: it must be a number with the unit s, m or h.`;
      return {
        rule: YANDEX_SPELLING,
        message,
        fix: meant === undefined ? 'Write it like "30s".' : { set: meant },
      };
    }
    if (text === formatGoDuration(meant)) return undefined;
    const message = `The provider reads ${quote(text)} back in another spelling, so every plan shows a change.`;
    return { rule: GRACE_NEVER_SETTLES, message, fix: { set: meant } };
  },
};

const TRAPS: Record<CloudName, Trap[]> = {
  gce: [
    wordTrap(['scheduling', 'onHostMaintenance'], GCE_FIELDS.onHostMaintenance, GOOGLE_SPELLING, [
      'MIGRATE',
      'TERMINATE',
    ]),
  ],
  yandex: [
    wordTrap(
      ['maintenancePolicy'],
      YANDEX_FIELDS.maintenancePolicy,
      YANDEX_SPELLING,
      Object.values(PROVIDER_WORDS),
    ),
    GRACE_TRAP,
  ],
};

function meaningOf({ field }: Trap, text: string): string | number | undefined {
  try {
    return field.meaning(text);
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

/** Text that means nothing becomes unknown in `values`, so that the rules can still judge the rest. */
export function checkSpelling(cloud: CloudName, values: Values, dialect: Dialect): Finding[] {
  return TRAPS[cloud].flatMap((trap) => {
    const text = valueAt(values, trap.path);
    if (typeof text !== 'string' || text === '') return [];
    const meant = meaningOf(trap, text);
    if (meant === undefined) setAt(values, trap.path, UNKNOWN);
    const slip = trap.check(text, meant);
    return slip ? [findingOf(slip.rule, { ...slip, attribute: trap.path.at(-1) ?? '' }, dialect)] : [];
  });
}
