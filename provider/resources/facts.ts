/** What plans need to know of a VM, and how they speak of it. */
import type { Vm } from '../cloud/client';
import type { Dialect } from '../policy/dialect';
import { spellFields } from '../policy/field';
import type { Values } from '../policy/records';
import { UNKNOWN } from '../policy/unknown';
import type { Model } from './model';

/** Part of the state format: Terraform keeps it as private data. */
export type Facts = Pick<
  Vm<Values, Values>,
  'id' | 'uid' | 'name' | 'stopped' | 'machine' | 'policy' | 'managedBy'
>;

export function factsOf(vm: Facts): Facts {
  const { id, uid, name, stopped, machine, policy, managedBy } = vm;
  return { id, uid, name, stopped, machine, policy, ...(managedBy !== undefined && { managedBy }) };
}

/** A name may be empty, or shared between zones, so the unique id stands beside it. */
export const labelOf = ({ name, uid }: Facts): string => (name ? `${name} (${uid})` : uid);

/** Why the cloud would refuse to write this VM's policy now, to follow its name. */
export function whyLocked(model: Model, vm: Pick<Facts, 'stopped' | 'machine'>): string | undefined {
  const because = vm.stopped ? undefined : model.whyLockedWhileRunning(vm.machine);
  return because && `${because}, so its policy cannot be written while it runs`;
}

export function describeChange(model: Model, vm: Facts, change: Values, dialect: Dialect): string {
  const before: Values = spellFields(model.fields, vm.policy);
  const steps = Object.entries(spellFields(model.fields, change)).map(
    ([name, value]) =>
      `${dialect.name(name)} ${String(before[name])} -> ${value === UNKNOWN ? '(known after apply)' : String(value)}`,
  );
  return `${labelOf(vm)}: ${steps.join(', ')}`;
}
