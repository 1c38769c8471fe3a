import type { Dialect } from '../policy/dialect';
import type { Finding } from '../policy/finding';
import { differing, keysOf, pick, type Values } from '../policy/records';
import { findingOf } from '../policy/rule';
import { decisive, UNKNOWN } from '../policy/unknown';
import type { Facts } from './facts';
import { fieldAtFault, judgeWanted } from './judging';
import type { Model } from './model';
import { LIFECYCLE } from './rules';

export interface Reshape {
  vm: Facts;
  machine: Values;
  /** What the VM's own resource sets along with the machine. */
  ownPolicy?: Values;
  /** What the VM's policy resource asks for. */
  wanted?: Values;
  /** Where the user declares the new machine. */
  attribute: string;
}

/** A VM changes before its policy does, so the new machine must take the policy that the VM has now. */
export function reshapeClashes(
  model: Model,
  { vm, machine, ownPolicy = {}, wanted = {}, attribute }: Reshape,
  dialect: Dialect,
): Finding[] {
  const errors = (on: Values, fields: Values): Finding[] =>
    judgeWanted(model, { machine: on, base: vm.policy, wanted: fields }, dialect).filter(
      ({ severity }) => severity === 'error',
    );
  const setAlong = differing(vm.policy, ownPolicy);
  const kept = pick(
    vm.policy,
    keysOf(vm.policy).filter((name) => !(name in setAlong)),
  );

  return errors(machine, kept).flatMap((clash) => {
    const field = fieldAtFault(clash, kept, dialect);
    if (field === undefined || errors(vm.machine, pick(kept, [field])).length > 0) return [];
    const suitsBoth = [wanted[field], model.defaultPolicy(machine)[field]]
      .filter((value) => value !== undefined && value !== UNKNOWN)
      .find((value) => [vm.machine, machine].every((on) => errors(on, { [field]: value }).length === 0));
    const name = dialect.name(field);
    const spell = (value: unknown): string => dialect.value(field, value as string);
    const message = `${clash.message} ${vm.name || vm.id} has ${name} ${spell(vm.policy[field])}, and its machine would change before its policy does.`;
    const fix =
      suitsBoth !== undefined
        ? `Take two steps: first apply ${name} ${spell(suitsBoth)} on the present machine, then change the machine.`
        : `No value of ${name} suits both ${model.describe(vm.machine)} and ${model.describe(decisive(machine))}. Replace the VM, or go by way of a machine that takes either.`;
    return [findingOf(LIFECYCLE.reshapeClash, { attribute, message, fix }, dialect)];
  });
}
