import { isSelected, type Selector, type Vm } from '../../cloud/client';
import { HostwardError } from '../../policy/errors';
import { differing, keysOf, type Values } from '../../policy/records';
import { plural } from '../../policy/text';
import { factsOf, labelOf, type Facts } from '../facts';
import type { Model } from '../model';
import { PartialApply, type Change, type Snapshot } from '../resource';
import type { Session } from '../session';
import { droppedIntent, isListedIn, memberPlanner, type MemberPlan } from './member';
import { hasChange, keepsSelector, listFleet, memberOutputs, membersAmong } from './plan';
import { fleetId } from './selection';

const FAILURES_IN_FULL = 10;

interface Failure {
  label: string;
  cause: string;
}

function describeFailures(failures: readonly Failure[], attempted: number): string {
  const rest = failures.slice(FAILURES_IN_FULL).map(({ label }) => label);
  return [
    `${failures.length} of the ${plural(attempted, 'VM')} to change failed, and the others are done. Run again to finish.`,
    ...failures.slice(0, FAILURES_IN_FULL).map(({ label, cause }) => `${label}: ${cause}`),
    ...(rest.length > 0 ? [`Also failed: ${rest.join(', ')}`] : []),
  ].join('\n');
}

function failuresOf(vm: Facts, write: Promise<void>): Promise<Failure[]> {
  return write.then(
    () => [],
    (error: unknown) => {
      if (error instanceof HostwardError) return [{ label: labelOf(vm), cause: error.message }];
      throw error;
    },
  );
}

export async function applyFleet(
  model: Model,
  session: Session,
  change: Change,
  selector: Selector,
): Promise<Snapshot> {
  const { config, prior } = change;
  // An engine may reach a fleet before the first simulated VM of the same run.
  session.backend.create();
  // What was observed is what the plan showed, so a VM that has joined since waits for the next plan.
  const observed = keepsSelector(model, change, selector) ? prior?.observed : undefined;
  const listed = (observed as Facts[] | undefined) ?? (await listFleet(model, session, selector));
  const vms = new Map(listed.map((vm) => [vm.id, vm]));
  const planMember = memberPlanner(model, change, session.dialect);
  const plans = membersAmong(model, listed, config).map(planMember).filter(hasChange);

  async function write({ vm, change: planned }: MemberPlan): Promise<void> {
    const isStillMember = (fresh: Vm<Values, Values>): boolean =>
      fresh.uid === vm.uid && isSelected(fresh, selector);
    // All that is due or nothing, since a part of it was never judged: RESTART without its grace, say.
    const decide = (fresh: Vm<Values, Values>): Values => {
      const due = isStillMember(fresh) ? planMember(fresh).change : {};
      if (keysOf(differing(planned, due)).length === 0) return due;
      vms.set(vm.id, factsOf(fresh));
      throw new HostwardError(
        'It has changed since the plan, and needs another change than the one planned.',
      );
    };
    const written = await session.client(model).setPolicy(vm.id, decide);
    if (written && isStillMember(written.vm)) vms.set(vm.id, factsOf(written.vm));
    else vms.delete(vm.id);
  }

  const failures = (await Promise.all(plans.map((plan) => failuresOf(plan.vm, write(plan))))).flat();
  const observedAfter = [...vms.values()];
  const members = membersAmong(model, observedAfter, config);
  const snapshotOf = (owned: Facts[], inputs: Values = {}): Snapshot => ({
    state: { ...inputs, id: fleetId(selector), ...memberOutputs(model, owned, session.dialect) },
    observed: observedAfter,
  });
  if (failures.length === 0) return snapshotOf(members);

  // A dropped argument stays in state until every VM has been reset, and a VM that never had it stays out.
  const dropped = droppedIntent(model, change);
  const owned =
    prior && keysOf(dropped).length > 0 ? members.filter((vm) => isListedIn(prior.state, vm)) : members;
  throw new PartialApply(describeFailures(failures, plans.length), snapshotOf(owned, dropped));
}
