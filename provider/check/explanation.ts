/** What a machine allows, what each choice does to it, and what to set. */
import { assess, recommend, type Advisor } from '../policy/advisor';
import type { Dialect } from '../policy/dialect';
import { spellFields } from '../policy/field';
import { blocks, Refusal, type Finding } from '../policy/finding';
import { INVALID_VALUE, readInputs } from '../policy/inputs';
import type { CloudName } from '../policy/model';
import type { Outcome } from '../policy/outcome';
import { keysOf, pick, type Values } from '../policy/records';
import { snippetsOf, type Snippets } from './snippets';

export interface Choice {
  policy: string;
  allowed: boolean;
  /** What it does to the VM, or why the machine refuses it. */
  description: string;
}

export interface Explanation {
  cloud: CloudName;
  machine: string;
  choices: Choice[];
  findings: Finding[];
  /** The policy that was given if it is legal, else the recommended one. Absent if the machine has none. */
  setting?: {
    recommended: boolean;
    policy: Values;
    outcome: Outcome;
    notes: string[];
    snippets: Snippets;
  };
}

export function explain(advisor: Advisor, options: Values, dialect: Dialect): Explanation {
  const { model } = advisor;
  const machineOptions = pick(options, keysOf(advisor.machineAttributes));
  const isPolicyGiven = keysOf(model.fields).some((name) => name in options);
  const recommended = recommend(advisor, machineOptions, dialect);
  const asked = isPolicyGiven ? assess(advisor, options, dialect) : recommended;
  const unreadable = asked.findings.filter(({ rule }) => rule === INVALID_VALUE.id);
  if (unreadable.length > 0) throw new Refusal(unreadable);

  const machine = advisor.machineOf(readInputs(advisor.machineAttributes, machineOptions, dialect).values);
  const answer = asked.answer ?? recommended.answer;
  const choices = advisor.choices(machine).map(({ name, policy }): Choice => {
    const { findings, answer: result } = assess(advisor, { ...machineOptions, ...policy }, dialect);
    const remarks = findings.filter((finding) =>
      result ? finding.rule.includes('disputed') : blocks(finding),
    );
    const description = [
      ...(result ? [result.outcome.summary] : []),
      ...remarks.map(({ message }) => message),
    ].join(' ');
    return { policy: name, allowed: result !== undefined, description };
  });

  return {
    cloud: model.cloud,
    machine: model.describe(machine),
    choices,
    findings: asked.findings,
    setting: answer && {
      recommended: answer === recommended.answer,
      policy: spellFields(model.fields, answer.policy),
      outcome: answer.outcome,
      notes: advisor.notes(machine, answer.policy),
      snippets: snippetsOf(answer.settings),
    },
  };
}
