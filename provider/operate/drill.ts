/** Has the cloud simulate maintenance on a VM, and follows it as any customer could. */
import { MINUTE } from '../policy/duration';
import { HostwardError } from '../policy/errors';
import type { Action } from '../policy/outcome';
import { pause, type Clock } from './clock';
import { nameOf, type Target } from './cloud';
import { outcomeOf, requireUnchanged } from './disruption';
import { historyOf } from './history';
import { Lookout, type Step } from './lookout';

/** Beyond the longest wait that `outcome` gives: time to move or boot the VM, and to report it. */
const SLACK_SECONDS = 15 * MINUTE;
/** Beyond the notice: a VM that has run on for this long was not restarted. */
const QUIET_SECONDS = 2 * MINUTE;

export interface DrillReport {
  expected: Action;
  /** `unknown` if the event had not ended in the time allowed. */
  observed: Action | 'unknown';
  /** The cloud reports no migration: the VM was only seen to keep running. */
  inferred: boolean;
  passed: boolean;
  seconds: number;
  steps: Step[];
}

/** Reads only. Throws if the cloud would refuse. */
export function planDrill({ cloud, vm }: Target): void {
  const obstacle =
    vm.status === 'RUNNING'
      ? cloud.maintenance.whyNoSimulation(vm)
      : `is ${vm.status}, and a drill needs a running VM`;
  if (obstacle !== undefined) throw new HostwardError(`${nameOf(vm)} ${obstacle}.`);
}

/** How long a drill waits for the event to end. */
export function patienceSeconds(target: Target): number {
  const { action, maxWaitSeconds } = outcomeOf(target).maintenance;
  const isSilent = action === 'migrate' && !target.cloud.maintenance.reportsMoves;
  return maxWaitSeconds + (isSilent ? QUIET_SECONDS : SLACK_SECONDS);
}

/** The cloud's operation may last as long as the event, so the VM is watched meanwhile. */
async function watchDuring(operation: Promise<void>, look: () => Promise<void>): Promise<void> {
  const ended = new AbortController();
  const settled = operation.finally(() => ended.abort());
  const watching = async (): Promise<void> => {
    while (
      await pause(ended.signal).then(
        () => true,
        () => false,
      )
    )
      await look();
  };
  await Promise.all([settled, watching()]);
}

export async function drill(
  target: Target,
  clock: Clock,
  onStep: (step: Step) => void,
): Promise<DrillReport> {
  const { cloud, vm } = target;
  const expected = outcomeOf(target).maintenance.action;
  const patience = patienceSeconds(target);
  // Read first: an account that could not follow the event should not start it.
  const lookout = new Lookout(target, new Set((await historyOf(target)).map(({ id }) => id)), onStep);
  await requireUnchanged(target);

  const look = (): Promise<void> =>
    lookout.look(clock).catch((error: unknown) => {
      if (!(error instanceof HostwardError)) throw error;
      throw new HostwardError(`${error.message} The event was asked for, and goes on unwatched.`);
    });
  const start = await clock.now();
  const deadline = start + patience * 1000;
  const operation = cloud.maintenance.simulate(vm, Math.ceil((patience + SLACK_SECONDS) / MINUTE));
  await watchDuring(operation, look);

  // A VM is stopped for a while on its way to a restart or its deletion.
  const hasEnded = ({ action }: Lookout): boolean =>
    action !== undefined && (action !== 'stop' || expected === 'stop');
  await look();
  while (!hasEnded(lookout) && (await clock.now()) < deadline) {
    await clock.awaitChange(vm.id, deadline);
    await look();
  }

  const inferred = lookout.neverWentDown && !cloud.maintenance.reportsMoves;
  const observed = lookout.action ?? (inferred ? 'migrate' : 'unknown');
  const seconds = ((await clock.now()) - start) / 1000;
  return { expected, observed, inferred, passed: observed === expected, seconds, steps: lookout.steps };
}
