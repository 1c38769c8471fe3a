import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import { differing, type Values } from '../../policy/records';
import { findingOf } from '../../policy/rule';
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

/** What stands in the way of writing to this VM as it is now. */
export function judgeWrite(model: Model, vm: Facts, wanted: Values, dialect: Dialect): Finding[] {
  const findings: Finding[] = [];
  const locked = whyLocked(model, vm);
  const [attribute] =
    Object.entries(differing(vm.policy, wanted)).find(([, value]) => typeof value !== 'symbol') ?? [];
  if (locked && attribute !== undefined) {
    const fix = 'Stop the VM first, or set the field where the VM is created.';
    findings.push(
      findingOf(LIFECYCLE.lockedWhileRunning, { attribute, message: `${vm.name} ${locked}.`, fix }, dialect),
    );
  }
  if (vm.managedBy !== undefined) {
    const message = `${vm.name} belongs to the instance group ${vm.managedBy}, which undoes this policy when it recreates the VM.`;
    const fix = "Set the policy in the group's instance template.";
    findings.push(findingOf(LIFECYCLE.groupMember, { attribute: 'instance', message, fix }, dialect));
  }
  return findings;
}
