import { InvalidValue } from '../policy/errors';
import { waive, type Finding } from '../policy/finding';
import { isRecord, mapValues, type Values } from '../policy/records';
import type { RuleInfo } from '../policy/rule';
import { mapOf, optional, STRING, type Attribute } from '../policy/schema/shape';
import { quote, suggest } from '../policy/text';
import { UNKNOWN } from '../policy/unknown';
import { LIFECYCLE_RULES, UNWAIVABLE } from './rules';

export function allowAttribute(cloudRules: readonly RuleInfo[]): Attribute {
  const ids = [...cloudRules, ...LIFECYCLE_RULES]
    .filter((rule) => !UNWAIVABLE.includes(rule))
    .map(({ id }) => id);

  function meaning(waivers: unknown): unknown {
    for (const [id, reason] of Object.entries(waivers as Values)) {
      if (!ids.includes(id)) {
        const meant = suggest(id, ids);
        const fix = meant
          ? `Did you mean ${quote(meant)}?`
          : 'Give the id that ends a finding, or remove it.';
        throw new InvalidValue(`${quote(id)} is not a rule that this resource can waive.`, fix);
      }
      if (typeof reason === 'string' && reason.trim() === '') {
        throw new InvalidValue(`${quote(id)} is waived with no reason.`, 'Say why the rule does not apply.');
      }
    }
    return waivers;
  }

  return optional(
    mapOf(STRING),
    'Rules to waive on this resource, each by its id and with the reason. A waived finding is still shown. Default: none.',
    { meaning },
  );
}

/** Where `allow` is unknown as a whole, any error may yet be waived, and apply decides. */
export function applyWaivers(findings: readonly Finding[], { allow = {} }: Values): Finding[] {
  const waivableErrors = findings.filter(
    ({ rule, severity }) => severity === 'error' && !UNWAIVABLE.some(({ id }) => id === rule),
  );
  const given = isRecord(allow)
    ? allow
    : Object.fromEntries(waivableErrors.map(({ rule }) => [rule, UNKNOWN]));
  return waive(
    findings,
    mapValues(given, (reason) => (typeof reason === 'string' ? reason : '(known after apply)')),
  );
}
