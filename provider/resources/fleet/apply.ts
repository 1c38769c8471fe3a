import { isSelected, type Selector } from '../../cloud/client';
import { HostwardError } from '../../policy/errors';
import { keysOf, pick } from '../../policy/records';
import { plural } from '../../policy/text';
import { factsOf, labelOf, type Facts } from '../facts';
import type { Model } from '../model';
import { PartialApply, type Change, type Snapshot } from '../resource';
import type { Session } from '../session';
import { droppedIntent, memberPlanner, type MemberPlan } from './member';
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

export async function applyFleet(
  model: Model,
  session: Session,
  change: Change,
  selector: Selector,
): Promise<Snapshot> {
  const { config, prior } = change;
  // What was observed is what the plan showed, so a VM that has joined since waits for the next plan.
  const observed = keepsSelector(model, change, selector) ? prior?.observed : undefined;
  const listed = (observed as Facts[] | undefined) ?? (await listFleet(model, session, selector));
  const vms = new Map(listed.map((vm) => [vm.id, vm]));
  const planMember = memberPlanner(model, change, session.dialect);
  const plans = membersAmong(model, listed, config).map(planMember).filter(hasChange);

  async function write({ vm, change: planned }: MemberPlan): Promise<Failure[]> {
    try {
      const written = await session.client(model).setPolicy(vm.id, (fresh) => {
        if (fresh.uid !== vm.uid || !isSelected(fresh, selector)) return {};
        // Only what was planned and is still right for the VM as it is now.
        const due = planMember(fresh).change;
        return pick(
          planned,
          keysOf(planned).filter((name) => due[name] === planned[name]),
        );
      });
      if (written?.vm.uid === vm.uid && isSelected(written.vm, selector)) vms.set(vm.id, factsOf(written.vm));
      else vms.delete(vm.id);
      return [];
    } catch (error) {
      if (error instanceof HostwardError) return [{ label: labelOf(vm), cause: error.message }];
      throw error;
    }
  }

  const failures = (await Promise.all(plans.map(write))).flat();
  const after = [...vms.values()];
  const state = {
    id: fleetId(selector),
    ...memberOutputs(model, membersAmong(model, after, config), session.dialect),
  };
  if (failures.length === 0) return { state, observed: after };
  // A dropped argument stays in state until every VM has been reset.
  const unfinished = { state: { ...state, ...droppedIntent(model, change) }, observed: after };
  throw new PartialApply(describeFailures(failures, plans.length), unfinished);
}
