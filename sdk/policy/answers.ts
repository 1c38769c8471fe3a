import { assess, recommend, type Advisor } from '../../provider/policy/advisor';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { blocks, Refusal, type Finding } from '../../provider/policy/finding';
import type { Outcome } from '../../provider/policy/outcome';
import { pick } from '../../provider/policy/records';

/** Seconds, or text with a unit, such as `'90s'` or `'2m'`. */
export type Duration = number | string;

export interface Recommendation<Settings> {
  /** Arguments for the official VM resource, to spread into its own. */
  settings: Settings;
  /** What host events will do to a VM with these settings. */
  outcome: Outcome;
  /** Why the machine cannot have all that was asked. Absent if it can. */
  unmet?: string;
  warnings: Finding[];
}

export interface Assessment {
  findings: Finding[];
  /** Absent if any finding is an error. */
  outcome?: Outcome;
}

export function recommendationFor<Settings>(advisor: Advisor, options: object): Recommendation<Settings> {
  const { findings, answer } = recommend(advisor, { ...options }, CAMEL_CASE);
  if (!answer) throw new Refusal(findings.filter(blocks));
  return {
    ...pick(answer, ['settings', 'outcome', 'unmet']),
    warnings: findings,
  } as Recommendation<Settings>;
}

export function assessmentOf(advisor: Advisor, options: object): Assessment {
  const { findings, answer } = assess(advisor, { ...options }, CAMEL_CASE);
  return { findings, ...(answer && { outcome: answer.outcome }) };
}
