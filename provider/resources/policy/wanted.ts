/** What a policy resource asks of its VM, and what comes of that. */
import { readFields, spellFields } from '../../policy/field';
import { keysOf, pick, type Values } from '../../policy/records';
import { attempt, decisive } from '../../policy/unknown';
import type { Model } from '../model';
import type { Change } from '../resource';

/** The fields that are given, and those that were dropped, which go back to the machine's default. */
export function wantedFields(
  model: Model,
  { config, prior }: Change,
  vm: { uid: unknown; machine: Values },
): Values {
  // Only what this resource set on this very VM is its to reset.
  const owned = prior && !prior.imported && prior.state.uniqueId === vm.uid ? prior.state : {};
  const held = keysOf(model.fields).filter((name) => owned[name] !== undefined);
  return { ...pick(model.defaultPolicy(vm.machine), held), ...readFields(model.fields, config) };
}

export function policyOutputs(
  model: Model,
  { id, uid, machine, policy }: { id: unknown; uid: unknown; machine: Values; policy: Values },
): Values {
  return {
    id,
    uniqueId: uid,
    effective: spellFields(model.fields, policy),
    outcome: attempt(() => model.outcome(decisive(machine), decisive(policy))),
  };
}
