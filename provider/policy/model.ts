import { choiceField, type Field, type Fields } from './field';
import type { Outcome } from './outcome';
import type { Values } from './records';
import type { Rule } from './rule';
import type { ObjectShape } from './schema/shape';
import type { TentativeMembers, Unknown } from './unknown';

export type CloudName = 'gce' | 'yandex';

export type Preference = 'migrate' | 'restart';

export const PREFER: Field<Preference> = choiceField(
  ['migrate', 'restart'],
  'What a VM should do at maintenance where its machine allows: `migrate` or `restart`. A VM that cannot keeps its legal settings.',
);

/** What an intent comes to on one machine. */
export interface Resolution<Policy> {
  /** The fields to set. */
  policy: Partial<Policy>;
  /** Why the machine cannot have all that was asked. */
  unmet?: string;
}

/** What a VM's own resource says of it. A member is absent where the resource is silent. */
export interface Declaration<Machine, Policy> {
  /** The cloud's unique id, which changes when the VM is replaced under the same name. */
  uid?: string | Unknown;
  machine: Partial<TentativeMembers<Machine>>;
  policy: Partial<TentativeMembers<Policy>>;
}

/** All that is particular to one cloud's policies. The rest of hostward is written once against this. */
export interface CloudModel<Machine extends object, Policy extends object, Intent extends object = object> {
  readonly cloud: CloudName;
  readonly title: string;
  readonly fields: Fields<Policy>;
  readonly intentFields: Fields<Intent>;
  readonly rules: readonly Rule<Machine, Policy>[];
  /** The part of the official providers' VM resource that bears on maintenance. */
  readonly declaredShape: ObjectShape;
  /** The member of `Machine` that names its type. */
  readonly typeAttribute: string;
  /** What to do about the policy of an instance group's members. */
  readonly groupAdvice: string;

  /** Reads a value that conforms to `declaredShape`. Throws `InvalidValue`. */
  readDeclared(declared: Values): Declaration<Machine, Policy>;
  /** The canonical id of a VM, from any spelling of it. Throws `InvalidValue`. */
  parseVmId(reference: string): string;
  /** The machine in a few words, for a sentence. */
  describe(machine: Machine): string;
  /** What the cloud assumes for fields that a request omits, legal on this machine or not. */
  omittedPolicy(machine: TentativeMembers<Machine> | Machine): TentativeMembers<Policy>;
  /** The legal policy nearest to that. */
  defaultPolicy(machine: TentativeMembers<Machine> | Machine): TentativeMembers<Policy>;
  outcome(machine: Machine, policy: Policy): Outcome;
  resolveIntent(machine: Machine, intent: Intent): Resolution<Policy>;
  /** Why the cloud refuses any policy for this machine while it runs, if it does. */
  whyLockedWhileRunning(machine: Machine): string | undefined;
}
