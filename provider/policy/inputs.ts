/** What a user gave for some attributes, read with every fault reported at once. */
import type { Dialect } from './dialect';
import { InvalidValue } from './errors';
import type { Finding } from './finding';
import { mapValues, type Values } from './records';
import { findingOf, type RuleInfo } from './rule';
import { conform } from './schema/conform';
import type { Attribute, Attributes } from './schema/shape';
import { quote, suggest } from './text';
import { UNKNOWN } from './unknown';

export const INVALID_VALUE: RuleInfo = {
  id: 'hostward/invalid-value',
  severity: 'error',
  summary: 'Every argument is a known one and can be read, and those that are required are given.',
};

export interface Inputs {
  findings: Finding[];
  /** As they were spelled. One that cannot be read is unknown, so that the rules can still judge the rest. */
  values: Values;
}

// A large plan asks for the same few sets of attributes again and again.
const inputsOf = new WeakMap<Attributes, Attributes>();

export function inputAttributes(attributes: Attributes): Attributes {
  const inputs =
    inputsOf.get(attributes) ??
    mapValues(attributes, (attribute) => (attribute.presence === 'computed' ? undefined : attribute));
  inputsOf.set(attributes, inputs);
  return inputs;
}

function readInput(attribute: Attribute, given: unknown): unknown {
  const value = conform(attribute.shape, given);
  if (value === undefined && attribute.presence === 'required') {
    throw new InvalidValue('It is required.', 'Give it a value.');
  }
  if (value !== undefined && value !== UNKNOWN) attribute.meaning?.(value);
  return value;
}

export function readInputs(attributes: Attributes, given: Values, dialect: Dialect): Inputs {
  const inputs = inputAttributes(attributes);
  const findings: Finding[] = [];
  const report = (attribute: string, message: string, fix: string): void => {
    findings.push(findingOf(INVALID_VALUE, { attribute, message, fix }, dialect));
  };

  for (const name of Object.keys(given)) {
    if (Object.hasOwn(inputs, name) || given[name] === undefined || given[name] === null) continue;
    const meant = suggest(name, Object.keys(inputs));
    const fix = meant === undefined ? 'Remove it.' : `Did you mean ${quote(dialect.name(meant))}?`;
    report(name, 'There is no such argument.', fix);
  }
  const values = mapValues(inputs, (attribute, name) => {
    try {
      return readInput(attribute, given[name]);
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      report(name, error.problem, error.fix);
      return UNKNOWN;
    }
  });
  return { findings, values };
}

export const checkInputs = (attributes: Attributes, given: Values, dialect: Dialect): Finding[] =>
  readInputs(attributes, given, dialect).findings;
