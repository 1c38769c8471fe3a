import { HOUR } from '../duration';
import { outcomeOf, type EventFacts, type Outcome } from '../outcome';
import { isSpot, type GceMachine } from './machine';
import { HOST_ERROR_TIMEOUT_SECONDS, type GcePolicy } from './policy';
import { effectiveRow, hasLocalSsd, localSsdRecoverySeconds, restartsOnSameHost } from './traits';

const SOFT_POWER_OFF_SECONDS = 60;
const PREEMPTION_SECONDS = 30;
const MIGRATION_NOTICE_SECONDS = 60;

/** A sole-tenant node can be maintained this often, so no longer notice can be counted on. */
export const SHORTEST_NODE_CYCLE_DAYS = 28;

type Notice = Pick<EventFacts, 'noticeSeconds' | 'advanceNoticeDays'>;
type DataFate = Pick<EventFacts, 'localSsd' | 'localSsdRecoverySeconds'>;

function terminationNotice(machine: GceMachine): Notice {
  const row = effectiveRow(machine);
  const advanceNoticeDays = row?.advanceNoticeDays;
  if (row && !row.allows.includes('MIGRATE')) return { noticeSeconds: row.noticeSeconds, advanceNoticeDays };
  if (machine.confidentialType === 'SEV_SNP') return { noticeSeconds: HOUR, advanceNoticeDays };
  if (machine.confidentialType === 'TDX') return { advanceNoticeDays: 7 };
  // A machine that could have migrated is promised nothing in its metadata.
  return { advanceNoticeDays };
}

function notice(machine: GceMachine, policy: GcePolicy): Notice {
  const given: Notice =
    policy.onHostMaintenance === 'MIGRATE'
      ? {
          noticeSeconds: MIGRATION_NOTICE_SECONDS,
          advanceNoticeDays: effectiveRow(machine)?.advanceNoticeDays,
        }
      : terminationNotice(machine);
  if (!machine.soleTenant) return given;
  return { advanceNoticeDays: Math.min(given.advanceNoticeDays ?? 0, SHORTEST_NODE_CYCLE_DAYS) };
}

function dataAfterStop(machine: GceMachine, isRecoverable: () => boolean): DataFate {
  if (!hasLocalSsd(machine)) return { localSsd: 'none' };
  const seconds = isRecoverable() ? localSsdRecoverySeconds(machine) : 0;
  return seconds > 0 ? { localSsd: 'best-effort', localSsdRecoverySeconds: seconds } : { localSsd: 'lost' };
}

/** How long a VM waits for its own sole-tenant node to come back from maintenance. */
export const nodeDownSeconds = (machine: GceMachine): number =>
  machine.nodeGroup?.maintenancePolicy === 'RESTART_IN_PLACE' ? HOUR : 0;

function atMaintenance(machine: GceMachine, policy: GcePolicy): EventFacts {
  if (isSpot(machine)) {
    return {
      action: machine.instanceTerminationAction === 'DELETE' ? 'delete' : 'stop',
      noticeSeconds: machine.preemptionNoticeSeconds,
      shutdownSeconds: PREEMPTION_SECONDS,
      ...dataAfterStop(machine, () => false),
    };
  }
  if (policy.onHostMaintenance === 'MIGRATE') {
    return {
      action: 'migrate',
      ...notice(machine, policy),
      localSsd: hasLocalSsd(machine) ? 'kept' : 'none',
    };
  }
  return {
    action: policy.automaticRestart ? 'restart' : 'stop',
    ...notice(machine, policy),
    shutdownSeconds: SOFT_POWER_OFF_SECONDS,
    hostDownSeconds: policy.automaticRestart ? nodeDownSeconds(machine) : 0,
    ...dataAfterStop(machine, () => policy.automaticRestart && restartsOnSameHost(machine)),
  };
}

function atHostError(machine: GceMachine, { automaticRestart, hostErrorTimeout }: GcePolicy): EventFacts {
  return {
    action: automaticRestart ? 'restart' : 'stop',
    detectionSeconds: hostErrorTimeout === 'default' ? HOST_ERROR_TIMEOUT_SECONDS.max : hostErrorTimeout,
    ...dataAfterStop(machine, () => automaticRestart),
  };
}

export function gceOutcome(machine: GceMachine, policy: GcePolicy): Outcome {
  return outcomeOf(atMaintenance(machine, policy), atHostError(machine, policy));
}
