import type { Dialect } from './dialect';
import type { Finding, Severity } from './finding';
import { attempt, decisive, UNKNOWN, type TentativeMembers } from './unknown';

/** What the reference lists about a rule. */
export interface RuleInfo {
  /** Stable: users name it in `allow`. */
  readonly id: string;
  readonly severity: Severity;
  /** What must hold, in one sentence. */
  readonly summary: string;
}

export interface Problem {
  attribute: string;
  /** Names the machine and the reason. */
  message: string;
  /** The value that the attribute should have, or advice where no one value will do. */
  fix: { set: string | number | boolean } | string;
}

export interface Rule<Machine, Policy> extends RuleInfo {
  /** Reading a value that is not yet known defers the rule, so read first what can settle it alone. */
  check(machine: Machine, policy: Policy, dialect: Dialect): Problem | undefined;
}

export function findingOf(rule: RuleInfo, { attribute, message, fix }: Problem, dialect: Dialect): Finding {
  return {
    rule: rule.id,
    severity: rule.severity,
    attribute: dialect.name(attribute),
    message,
    fix: typeof fix === 'string' ? fix : `Set it to ${dialect.value(attribute, fix.set)}.`,
  };
}

export interface Judgement {
  findings: Finding[];
  /** Rules that need a value that is not known yet. */
  deferred: RuleInfo[];
}

export function judge<Machine, Policy>(
  rules: readonly Rule<Machine, Policy>[],
  machine: TentativeMembers<NoInfer<Machine>> | NoInfer<Machine>,
  policy: TentativeMembers<NoInfer<Policy>> | NoInfer<Policy>,
  dialect: Dialect,
): Judgement {
  const machineView = decisive(machine as Machine);
  const policyView = decisive(policy as Policy);
  const judgement: Judgement = { findings: [], deferred: [] };
  for (const rule of rules) {
    const problem = attempt(() => rule.check(machineView, policyView, dialect));
    if (problem === UNKNOWN) judgement.deferred.push(rule);
    else if (problem) judgement.findings.push(findingOf(rule, problem, dialect));
  }
  return judgement;
}
