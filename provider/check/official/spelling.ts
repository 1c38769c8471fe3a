/** Values that mean something to a person, but that fail at apply or never settle with the official providers. */
import type { Dialect } from '../../policy/dialect';
import { formatGoDuration, isGoDuration } from '../../policy/duration';
import { unlessInvalid } from '../../policy/errors';
import type { Finding } from '../../policy/finding';
import { INVALID_VALUE } from '../../policy/inputs';
import type { CloudName } from '../../policy/model';
import type { Values } from '../../policy/records';
import { findingOf, type Problem, type RuleInfo } from '../../policy/rule';
import { either, quote } from '../../policy/text';
import { UNKNOWN, type Unknown } from '../../policy/unknown';
import { PROVIDER_WORDS, YANDEX_FIELDS } from '../../policy/yandex/policy';
import { setAt, valueAt, type Path } from '../json';
import { GOOGLE_SPELLING, GRACE_NEVER_SETTLES, YANDEX_SPELLING } from '../rules';

type Slip = Pick<Problem, 'message' | 'fix'> & { rule: RuleInfo };

interface Trap {
  readonly path: Path;
  /** Absent if the text is right. `meant` is what the rules judge in its place: unknown if it means nothing. */
  check(text: string): (Slip & { meant: string | Unknown }) | undefined;
}

function wrongWord(
  text: string,
  words: readonly string[],
  rule: RuleInfo,
  meant?: string,
): ReturnType<Trap['check']> {
  const message = `${quote(text)} fails at apply: it must be written ${either(words.map(quote))}.`;
  return { rule, message, fix: meant ? { set: meant } : 'Set it to one of them.', meant: meant ?? UNKNOWN };
}

/** Some of Google's own tools send these words in lower case, so the cloud seems to take any. */
function googleWord(path: Path, words?: readonly string[]): Trap {
  return {
    path,
    check(text) {
      const meant = text.toUpperCase();
      if (words && !words.includes(meant)) return wrongWord(text, words, INVALID_VALUE);
      if (meant === text) return undefined;
      const message = `The provider reads ${quote(text)} back in capitals, so every plan shows a change.`;
      return { rule: GOOGLE_SPELLING, message, fix: { set: meant }, meant };
    },
  };
}

const YANDEX_WORDS = Object.values(PROVIDER_WORDS);

const POLICY_TRAP: Trap = {
  path: ['maintenancePolicy'],
  check(text) {
    if (YANDEX_WORDS.includes(text)) return undefined;
    const meant = unlessInvalid(() => YANDEX_FIELDS.maintenancePolicy.meaning(text));
    return wrongWord(text, YANDEX_WORDS, YANDEX_SPELLING, meant);
  },
};

const GRACE_TRAP: Trap = {
  path: ['maintenanceGracePeriod'],
  check(text) {
    const seconds = unlessInvalid(() => YANDEX_FIELDS.maintenanceGracePeriod.meaning(text));
    const message = `${quote(text)} fails at apply: it must be a number with the unit s, m or h.`;
    if (seconds === undefined)
      return { rule: YANDEX_SPELLING, message, fix: 'Write it like "30s".', meant: UNKNOWN };
    if (text === formatGoDuration(seconds)) return undefined;
    const fix = { set: seconds };
    if (!isGoDuration(text)) return { rule: YANDEX_SPELLING, message, fix, meant: text };
    const unsettled = `The provider reads ${quote(text)} back in another spelling, so every plan shows a change.`;
    return { rule: GRACE_NEVER_SETTLES, message: unsettled, fix, meant: text };
  },
};

const TRAPS: Record<CloudName, Trap[]> = {
  gce: [
    googleWord(['scheduling', 'onHostMaintenance'], ['MIGRATE', 'TERMINATE']),
    googleWord(['scheduling', 'provisioningModel']),
    googleWord(['scheduling', 'instanceTerminationAction']),
    googleWord(['confidentialInstanceConfig', 'confidentialInstanceType']),
  ],
  yandex: [POLICY_TRAP, GRACE_TRAP],
};

/** Puts what each slip means in its place in `values`, so that the rules can still judge the rest. */
export function checkSpelling(cloud: CloudName, values: Values, dialect: Dialect): Finding[] {
  const findings: Finding[] = [];
  for (const trap of TRAPS[cloud]) {
    const text = valueAt(values, trap.path);
    const slip = typeof text === 'string' && text !== '' ? trap.check(text) : undefined;
    if (!slip) continue;
    setAt(values, trap.path, slip.meant);
    findings.push(findingOf(slip.rule, { ...slip, attribute: trap.path.at(-1) ?? '' }, dialect));
  }
  return findings;
}
