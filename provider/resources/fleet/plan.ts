import type { Selector } from '../../cloud/client';
import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import type { Values } from '../../policy/records';
import { findingOf } from '../../policy/rule';
import { plural, quote } from '../../policy/text';
import { describeChange, factsOf, labelOf, type Facts } from '../facts';
import type { Draft } from '../lifecycle';
import type { Model } from '../model';
import type { Change, PlanRequest } from '../resource';
import { LIFECYCLE } from '../rules';
import type { Session } from '../session';
import { describeMember, memberPlanner, type MemberPlan } from './member';
import { applyExclusions, fleetId, selectorOf } from './selection';

type Noted = [vm: Facts, finding: Finding];

export const hasChange = ({ change }: MemberPlan): boolean => Object.keys(change).length > 0;

export async function listFleet(model: Model, session: Session, selector: Selector): Promise<Facts[]> {
  return (await session.client(model).list(selector)).map(factsOf);
}

/** The state's own listing answers for a fleet that still selects the same VMs. */
export function keepsSelector(model: Model, { prior }: Change, selector: Selector): boolean {
  const before = prior && selectorOf(model, prior.state);
  return before !== undefined && fleetId(before) === fleetId(selector);
}

/** The VMs that a fleet owns. Those of an instance group come and go, and are the group's. */
export function membersAmong(model: Model, vms: readonly Facts[], config: Values): Facts[] {
  return applyExclusions(model, vms, config).included.filter(({ managedBy }) => managedBy === undefined);
}

export function memberOutputs(model: Model, members: readonly Facts[], dialect: Dialect): Values {
  return {
    members: Object.fromEntries(
      members.map((vm) => [labelOf(vm), describeMember(model, vm.policy, dialect)]),
    ),
    memberCount: members.length,
  };
}

/** One finding for all the VMs of which the same is said. */
function tellTogether(noted: readonly Noted[]): Finding[] {
  const groups = new Map<string, { finding: Finding; labels: string[] }>();
  for (const [vm, finding] of noted) {
    const group = groups.get(finding.message) ?? { finding, labels: [] };
    groups.set(finding.message, group);
    group.labels.push(labelOf(vm));
  }
  return [...groups.values()].map(({ finding, labels }) => ({
    ...finding,
    message: `${finding.message} ${plural(labels.length, 'VM')}: ${labels.join(', ')}.`,
  }));
}

function judgeListing(model: Model, vms: readonly Facts[], config: Values, dialect: Dialect): Finding[] {
  const { included, unused } = applyExclusions(model, vms, config);
  const findings = tellTogether(
    included.flatMap((vm): Noted[] => {
      if (vm.managedBy === undefined) return [];
      const message = `The instance group ${vm.managedBy} would undo a change, so its members are skipped.`;
      const problem = { attribute: '', message, fix: model.groupAdvice };
      return [[vm, findingOf(LIFECYCLE.groupMember, problem, dialect)]];
    }),
  );
  if (included.length === 0) {
    const fix = 'Check the labels. VMs that this run creates join at apply, if the fleet depends on them.';
    const problem = { attribute: config.all ? 'all' : 'labels', message: 'No VM is selected.', fix };
    findings.push(findingOf(LIFECYCLE.emptyFleet, problem, dialect));
  }
  if (unused.length > 0) {
    const message = `No selected VM is called ${unused.map(quote).join(', ')}.`;
    const problem = { attribute: 'exclude', message, fix: 'Check the spelling, or remove it.' };
    findings.push(findingOf(LIFECYCLE.unusedExclusion, problem, dialect));
  }
  return findings;
}

function claimAll(session: Session, owner: string, id: string, members: readonly Facts[]): Noted[] {
  const claimant = { owner, description: `the fleet ${id}` };
  return members.flatMap((vm): Noted[] => {
    const rival = session.claims.claim(vm.id, claimant);
    if (!rival) return [];
    const message = `The fleet selects what is already claimed by ${rival.description}.`;
    const problem = { attribute: 'exclude', message, fix: 'Add each to it, or remove the other policy.' };
    return [[vm, findingOf(LIFECYCLE.twoOwners, problem, session.dialect)]];
  });
}

/** For a fleet whose selector, exclusions and intent are all known. */
export async function planFleet(
  model: Model,
  session: Session,
  request: PlanRequest,
  selector: Selector,
): Promise<Draft> {
  const { dialect, backend } = session;
  const { config, prior, owner } = request;
  const id = fleetId(selector);
  const steady = keepsSelector(model, request, selector);
  const observed = steady ? (prior?.observed as Facts[] | undefined) : undefined;
  const vms = observed ?? (backend.exists() ? await listFleet(model, session, selector) : []);

  const members = membersAmong(model, vms, config);
  const plans = members.map(memberPlanner(model, request, dialect));
  const after = plans.map(({ vm, change }) => ({ ...vm, policy: { ...vm.policy, ...change } }));
  return {
    findings: [
      ...tellTogether(claimAll(session, owner, id, members)),
      ...judgeListing(model, vms, config, dialect),
      ...tellTogether(plans.flatMap(({ vm, findings }) => findings.map((finding): Noted => [vm, finding]))),
    ],
    // A new selection is listed again at apply, when the same run may have made more VMs.
    outputs: { id, ...(steady && memberOutputs(model, after, dialect)) },
    writes: plans.filter(hasChange).map(({ vm, change }) => describeChange(model, vm, change, dialect)),
  };
}
