/** Answers about a machine that is described by a few options, for the library, `explain` and the data sources. */
import type { Dialect } from './dialect';
import { InvalidValue } from './errors';
import { readFields, type Fields } from './field';
import { blocks, type Finding } from './finding';
import { readInputs } from './inputs';
import type { CloudModel, Resolution } from './model';
import type { Outcome } from './outcome';
import type { Values } from './records';
import { judge } from './rule';
import type { Attributes, ObjectShape } from './schema/shape';

export interface Advisor<Machine extends object = object, Policy extends object = object> {
  readonly model: CloudModel<Machine, Policy> & Record<'fields' | 'intentFields', Fields<Values>>;
  /** The options that describe a machine. */
  readonly machineAttributes: Attributes;
  /** What a recommendation gives the official VM resource. */
  readonly settingsShape: ObjectShape;
  machineOf(options: Values): Machine;
  /** The fields in which a new VM should differ from its default policy. */
  resolve(machine: Machine, intent: object): Resolution<Policy>;
  /** Each behaviour at maintenance that the cloud has a word for, legal on this machine or not. */
  choices(machine: Machine): { name: string; policy: Partial<Policy> }[];
  /** What bears on this VM's maintenance and is not in its outcome, a sentence each. */
  notes(machine: Machine, policy: Policy): string[];
  settingsOf(machine: Machine, policy: Policy): Values;
}

export interface Answer {
  machine: object;
  /** Every field of the policy. */
  policy: object;
  settings: Values;
  outcome: Outcome;
  unmet?: string;
}

export interface Advice {
  findings: Finding[];
  /** Absent if a finding blocks. */
  answer?: Answer;
}

const LARGEST_COUNT = 1000;

export function countOf(value: unknown): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= LARGEST_COUNT)
    return value;
  throw new InvalidValue(
    `${String(value)} is not a count.`,
    `Give a whole number from 0 to ${LARGEST_COUNT}.`,
  );
}

function advise(
  advisor: Advisor,
  { options, fields, dialect }: { options: Values; fields: Fields<Values>; dialect: Dialect },
  choose: (machine: object, given: object) => Resolution<object>,
): Advice {
  const { findings: invalid, values } = readInputs(
    { ...advisor.machineAttributes, ...fields },
    options,
    dialect,
  );
  if (invalid.length > 0) return { findings: invalid };

  const { model } = advisor;
  const machine = advisor.machineOf(values);
  const { policy: chosen, unmet } = choose(machine, readFields(fields, values));
  const policy = { ...model.defaultPolicy(machine), ...chosen };
  const { findings } = judge(model.rules, machine, policy, dialect);
  if (findings.some(blocks)) return { findings };
  const settings = advisor.settingsOf(machine, policy);
  return { findings, answer: { machine, policy, settings, outcome: model.outcome(machine, policy), unmet } };
}

/** From a machine's options and an intent. */
export function recommend(advisor: Advisor, options: Values, dialect: Dialect): Advice {
  return advise(advisor, { options, fields: advisor.model.intentFields, dialect }, (machine, intent) =>
    advisor.resolve(machine, intent),
  );
}

/** From a machine's options and policy fields. Those left out take the machine's legal defaults. */
export function assess(advisor: Advisor, options: Values, dialect: Dialect): Advice {
  return advise(advisor, { options, fields: advisor.model.fields, dialect }, (_, policy) => ({ policy }));
}
