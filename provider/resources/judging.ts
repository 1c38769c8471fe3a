/** The rules of a cloud, as they bear on a resource that sets only some of a VM's policy. */
import type { Dialect } from '../policy/dialect';
import type { Finding } from '../policy/finding';
import { keysOf, mapValues, type Values } from '../policy/records';
import { judge } from '../policy/rule';
import { UNKNOWN } from '../policy/unknown';
import type { Model } from './model';

const allUnknown = (record: object): Record<string, typeof UNKNOWN> =>
  mapValues({ ...record }, () => UNKNOWN);

// Reading an unknown throws, which is slow, and every policy of a plan asks for this.
const unknownMachines = new Map<Model, Values>();

export function unknownMachine(model: Model): Values {
  const machine =
    unknownMachines.get(model) ?? model.readDeclared(allUnknown(model.declaredShape.attributes)).machine;
  unknownMachines.set(model, machine);
  return { ...machine };
}

export function unknownPolicy(model: Model): Values {
  return allUnknown(model.fields);
}

/** The one of these fields that a finding is about. */
export function fieldAtFault<T extends object>(
  finding: Finding,
  fields: T,
  dialect: Dialect,
): (keyof T & string) | undefined {
  return keysOf(fields).find((name) => dialect.name(name) === finding.attribute);
}

/**
 * Judges `wanted` laid over `base`. An error counts only on a wanted field: the rest of the VM is its own
 * resource's to answer for, and if it exists the cloud has already accepted it.
 */
export function judgeWanted(
  model: Model,
  { machine, base, wanted }: { machine: Values; base: Values; wanted: Values },
  dialect: Dialect,
): Finding[] {
  return judge(model.rules, machine, { ...base, ...wanted }, dialect).findings.filter(
    (finding) => finding.severity === 'warning' || fieldAtFault(finding, wanted, dialect) !== undefined,
  );
}
