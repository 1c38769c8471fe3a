/** What a VM will be when its policy is applied: as it is now, as its own resource is about to leave it, or new. */
import { isDeepStrictEqual } from 'node:util';
import type { Declaration } from '../../policy/model';
import { differing, isRecord, mapValues, type Values } from '../../policy/records';
import { UNKNOWN, type Unknown } from '../../policy/unknown';
import type { Facts } from '../facts';
import { unknownMachine, unknownPolicy } from '../judging';
import type { Model } from '../model';

export interface Forecast {
  uid: string | Unknown;
  /** What the rules judge. */
  machine: Values;
  /** What the plan may promise as outputs. */
  promised: Values;
  /** The policy just before ours is laid over it. */
  base: Values;
}

export function declarationOf(model: Model, machine: unknown): Declaration<Values, Values> | undefined {
  if (machine === UNKNOWN)
    return { uid: UNKNOWN, machine: unknownMachine(model), policy: unknownPolicy(model) };
  return isRecord(machine) ? model.readDeclared(machine) : undefined;
}

/** A VM that cannot be read: one not made yet, one about to be replaced, or any with no credentials. */
export function forecastUnseen(model: Model, declared: Declaration<Values, Values> | undefined): Forecast {
  const unknown = unknownMachine(model);
  const machine =
    declared?.machine[model.typeAttribute] === undefined
      ? { ...unknown, ...declared?.machine }
      : declared.machine;
  // Only a VM's own resource gives its unique id. A description written by hand may leave out what matters.
  if (declared?.uid === undefined)
    return { uid: UNKNOWN, machine, promised: unknown, base: unknownPolicy(model) };
  return {
    uid: UNKNOWN,
    machine,
    promised: machine,
    base: { ...model.omittedPolicy(machine), ...declared.policy },
  };
}

export function forecastExisting(
  vm: Facts,
  declared: Declaration<Values, Values> | undefined,
  declaredBefore: Declaration<Values, Values> | undefined,
): Forecast {
  const machine = { ...vm.machine, ...declared?.machine };
  // A declaration that has not changed is about to change nothing, even where it is wrong about the VM.
  if (!declared || isDeepStrictEqual(declared.machine, declaredBefore?.machine)) {
    return { uid: vm.uid, machine, promised: vm.machine, base: vm.policy };
  }
  // Where the VM's resource disagrees with the cloud, it is either about to write or out of date.
  const inDoubt = mapValues(differing(vm.policy, declared.policy) as Values, () => UNKNOWN);
  return { uid: vm.uid, machine, promised: machine, base: { ...vm.policy, ...inDoubt } };
}
