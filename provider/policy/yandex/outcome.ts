import { outcomeOf, type EventFacts, type Outcome } from '../outcome';
import { hasGpu, whyAlwaysStops, type YandexMachine } from './machine';
import { UNSPECIFIED, type YandexPolicy } from './policy';

const TASK_NOTICE_DAYS = 3;

/** Whether maintenance comes as a task that can be rescheduled, announced by e-mail. */
export function getsMaintenanceTask(machine: YandexMachine, policy: YandexPolicy): boolean {
  return hasGpu(machine) && !machine.preemptible && policy.maintenancePolicy !== 'RESTART';
}

export function yandexOutcome(machine: YandexMachine, policy: YandexPolicy): Outcome {
  const localSsd = machine.localDisks ? 'lost' : 'none';
  const stops = whyAlwaysStops(machine) !== undefined;
  const restarts = policy.maintenancePolicy === 'RESTART' || hasGpu(machine);
  const waits = policy.maintenancePolicy !== UNSPECIFIED && !machine.preemptible;
  const maintenance: EventFacts = {
    action: stops ? 'stop' : restarts ? 'restart' : 'migrate',
    advanceNoticeDays: getsMaintenanceTask(machine, policy) ? TASK_NOTICE_DAYS : 0,
    noticeSeconds: waits ? policy.maintenanceGracePeriod : 0,
    localSsd,
  };
  return outcomeOf(maintenance, { action: stops ? 'stop' : 'restart', localSsd });
}
