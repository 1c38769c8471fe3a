/** What a fleet's intent comes to on one VM. */
import type { Dialect } from '../../policy/dialect';
import { readFields, spellFields } from '../../policy/field';
import { blocks, type Finding } from '../../policy/finding';
import { risksMoreData } from '../../policy/outcome';
import { differing, isRecord, keysOf, pick, type Values } from '../../policy/records';
import { findingOf, type RuleInfo } from '../../policy/rule';
import { labelOf, whyLocked, type Facts } from '../facts';
import { fieldAtFault, judgeWanted } from '../judging';
import type { Model } from '../model';
import type { Change } from '../resource';
import { LIFECYCLE } from '../rules';
import { applyWaivers } from '../waivers';

export interface MemberPlan {
  vm: Facts;
  /** The fields to write. */
  change: Values;
  /** Worded without the VM's name, so that those of many VMs can be told together. */
  findings: Finding[];
}

/** The arguments of the intent that the fleet had and no longer has. */
export function droppedIntent(model: Model, { config, prior }: Change): Values {
  const dropped = keysOf(model.intentFields).filter((name) => config[name] === undefined);
  return pick(prior?.state ?? {}, dropped);
}

/** Whether `state` counts the VM among its members. State that does not list them counts all. */
export const isListedIn = ({ members }: Values, vm: Facts): boolean =>
  !isRecord(members) || Object.hasOwn(members, labelOf(vm));

/** A member's line in `members`. */
export function describeMember(model: Model, policy: Values, dialect: Dialect): string {
  return Object.entries(spellFields(model.fields, policy))
    .map(([name, value]) => `${dialect.name(name)}=${String(value)}`)
    .join(' ');
}

/** `config` must hold no unknown intent. */
export function memberPlanner(model: Model, change: Change, dialect: Dialect): (vm: Facts) => MemberPlan {
  const { config, prior } = change;
  const intent = readFields(model.intentFields, config);
  const dropped = readFields(model.intentFields, droppedIntent(model, change));
  const [attribute = ''] = Object.keys(intent);

  /**
   * The fleet takes back only what a dropped argument put on this VM. So it spares one that has just
   * joined, one that it skipped, and one that is to keep its settings since it cannot do what is preferred.
   */
  function resets(vm: Facts): Values {
    if (keysOf(dropped).length === 0 || !prior || !isListedIn(prior.state, vm)) return {};
    const ifKept = model.resolveIntent(vm.machine, { ...intent, ...dropped }).policy;
    const governed = keysOf(model.resolveIntent(vm.machine, dropped).policy);
    return pick(
      model.defaultPolicy(vm.machine),
      governed.filter((name) => vm.policy[name] === ifKept[name]),
    );
  }

  function whySkipped(vm: Facts, after: Values, findings: Finding[]): string | undefined {
    const refused = applyWaivers(findings, config).find(blocks);
    if (refused) return refused.message;
    const losesData = risksMoreData(model.outcome(vm.machine, vm.policy), model.outcome(vm.machine, after));
    const because =
      whyLocked(model, vm) ?? (losesData ? 'would lose local SSD data that it now keeps' : undefined);
    return because && `${model.describe(vm.machine)} ${because}.`;
  }

  const note = (rule: RuleInfo, message: string, fix: string): Finding =>
    findingOf(rule, { attribute, message, fix }, dialect);

  return (vm) => {
    const { policy, unmet } = model.resolveIntent(vm.machine, intent);
    const wanted = { ...resets(vm), ...policy };
    const change = differing(vm.policy, wanted);
    const judged = judgeWanted(model, { machine: vm.machine, base: vm.policy, wanted }, dialect);
    const skipped = Object.keys(change).length > 0 && whySkipped(vm, { ...vm.policy, ...change }, judged);
    if (skipped) {
      const fix =
        'It is left as it is. To change it all the same, exclude it and give it a policy of its own.';
      return { vm, change: {}, findings: [note(LIFECYCLE.skippedVm, skipped, fix)] };
    }
    const findings = judged
      .filter(({ severity }) => severity === 'warning')
      .filter((finding) => Object.keys(wanted).length > 0 && fieldAtFault(finding, model.fields, dialect))
      .map((finding) => ({ ...finding, attribute: '', fix: `For ${finding.attribute}: ${finding.fix}` }));
    if (unmet)
      findings.push(
        note(LIFECYCLE.unmetIntent, unmet, 'It keeps what it can have. Exclude it to silence this.'),
      );
    return { vm, change, findings };
  };
}
