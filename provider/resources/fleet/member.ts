/** What a fleet's intent comes to on one VM. */
import type { Dialect } from '../../policy/dialect';
import { readFields, spellFields } from '../../policy/field';
import { blocks, type Finding } from '../../policy/finding';
import { risksMoreData } from '../../policy/outcome';
import { differing, keysOf, pick, type Values } from '../../policy/records';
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
export function droppedIntent(model: { intentFields: object }, { config, prior }: Change): Values {
  const dropped = Object.keys(model.intentFields).filter((name) => config[name] === undefined);
  return pick(prior?.state ?? {}, dropped);
}

/** A member's line in `members`. */
export function describeMember(model: Model, policy: Values, dialect: Dialect): string {
  return Object.entries(spellFields(model.fields, policy))
    .map(([name, value]) => `${dialect.name(name)}=${String(value)}`)
    .join(' ');
}

/** `config` must hold no unknown intent. */
export function memberPlanner(model: Model, change: Change, dialect: Dialect): (vm: Facts) => MemberPlan {
  const { config, prior } = change;
  const [intent = {}, intentBefore = {}, dropped = {}] = [
    config,
    prior?.state ?? {},
    droppedIntent(model, change),
  ].map((values) => readFields(model.intentFields, values));
  const membersBefore = prior?.state.members as Values | undefined;
  const [attribute = ''] = Object.keys(intent);

  /** The fields that the fleet set on this VM for an argument that is now dropped. */
  function resets(vm: Facts): Values {
    if (Object.keys(dropped).length === 0 || (membersBefore && !(labelOf(vm) in membersBefore))) return {};
    const set = model.resolveIntent(vm.machine, intentBefore).policy;
    const fields = keysOf(model.resolveIntent(vm.machine, dropped).policy).filter((name) => name in set);
    return pick(model.defaultPolicy(vm.machine), fields);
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
