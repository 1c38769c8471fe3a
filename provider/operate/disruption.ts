import { isDeepStrictEqual } from 'node:util';
import { HostwardError } from '../policy/errors';
import type { Outcome } from '../policy/outcome';
import { nameOf, type Target } from './cloud';

export const outcomeOf = ({ cloud, vm }: Target): Outcome => cloud.model.outcome(vm.machine, vm.policy);

/** A question can stand for hours, and consent holds only for the VM and the outcome that it named. */
export async function requireUnchanged(target: Target): Promise<void> {
  const { cloud, vm } = target;
  const fresh = await cloud.vms.get(vm.id);
  if (
    fresh?.uid === vm.uid &&
    fresh.status === vm.status &&
    isDeepStrictEqual(outcomeOf({ cloud, vm: fresh }).maintenance, outcomeOf(target).maintenance)
  )
    return;
  throw new HostwardError(
    `${nameOf(vm)} has changed since it was read, so nothing was sent. Run the command again.`,
  );
}
