import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import { differing, keysOf, type Values } from '../../policy/records';
import { findingOf } from '../../policy/rule';
import { attempt, decisive, UNKNOWN } from '../../policy/unknown';
import { whyLocked, type Facts } from '../facts';
import { fieldAtFault, judgeWanted } from '../judging';
import type { Model } from '../model';
import { LIFECYCLE } from '../rules';

/** The cloud's rules. A finding about the machine points at the argument through which we know of it. */
export function judgePolicy(
  model: Model,
  config: Values,
  subject: Parameters<typeof judgeWanted>[1],
  dialect: Dialect,
): Finding[] {
  const source = config.machine === undefined ? 'instance' : 'machine';
  return judgeWanted(model, subject, dialect).map((finding) =>
    fieldAtFault(finding, model.fields, dialect)
      ? finding
      : { ...finding, attribute: source, fix: `On the VM's ${finding.attribute}: ${finding.fix}` },
  );
}

/** Whether `wanted` takes a write that the cloud refuses while the VM runs. Any part of the VM may be unknown. */
export function judgeLock(
  model: Model,
  vm: Pick<Facts, 'name' | 'stopped' | 'machine' | 'policy'>,
  wanted: Values,
  dialect: Dialect,
): Finding[] {
  const locked = attempt(() => whyLocked(model, decisive(vm)));
  const attribute = keysOf(differing(vm.policy, wanted)).find(
    (name) => wanted[name] !== UNKNOWN && vm.policy[name] !== UNKNOWN,
  );
  if (typeof locked !== 'string' || attribute === undefined) return [];
  const fix = 'Stop the VM first, or set the field where the VM is created.';
  return [
    findingOf(LIFECYCLE.lockedWhileRunning, { attribute, message: `${vm.name} ${locked}.`, fix }, dialect),
  ];
}

export function judgeMembership(model: Model, { name, managedBy }: Facts, dialect: Dialect): Finding[] {
  if (managedBy === undefined) return [];
  const message = `${name} belongs to the instance group ${managedBy}, which undoes this policy when it recreates the VM.`;
  return [
    findingOf(LIFECYCLE.groupMember, { attribute: 'instance', message, fix: model.groupAdvice }, dialect),
  ];
}
