/** Spot, flex-start and reservation-bound VMs, whose options must agree with each other. */
import { DAY, formatDuration } from '../../duration';
import { either, quote } from '../../text';
import { hasTimeLimit, isSpot, nameOf } from '../machine';
import { catalogRow, effectiveRow } from '../traits';
import type { GceRule } from './rule';

const MODELS = ['STANDARD', 'SPOT', 'FLEX_START', 'RESERVATION_BOUND'];
const MODELS_THAT_END = ['FLEX_START', 'RESERVATION_BOUND'];
const TERMINATION_ACTIONS = ['STOP', 'DELETE'];
const LONGEST_FLEX_START_SECONDS = 7 * DAY;
const PREEMPTION_NOTICE_SECONDS = 120;

const provisioningModel: GceRule = {
  id: 'gce/provisioning-model',
  severity: 'error',
  summary: 'The provisioning model is a known one, and is SPOT exactly when the VM is preemptible.',
  check(machine) {
    const model = machine.provisioningModel;
    if (model === undefined) return undefined;
    if (!MODELS.includes(model)) {
      return {
        attribute: 'provisioningModel',
        message: `${quote(model)} is not a provisioning model.`,
        fix: `Set it to ${either(MODELS.map(quote))}.`,
      };
    }
    if (model === 'SPOT' && machine.preemptible === false) {
      return {
        attribute: 'preemptible',
        message: `${nameOf(machine)} is a Spot VM, and every Spot VM is preemptible.`,
        fix: { set: true },
      };
    }
    if (model === 'SPOT' || !machine.preemptible) return undefined;
    return {
      attribute: 'provisioningModel',
      message: `${nameOf(machine)} is preemptible, which contradicts the model ${model}.`,
      fix: { set: 'SPOT' },
    };
  },
};

function spotAvailability(offer: 'no' | 'unverified', verdict: string): GceRule['check'] {
  return (machine) => {
    if (!isSpot(machine) || catalogRow(machine.machineType)?.spot !== offer) return undefined;
    return {
      attribute: machine.provisioningModel === 'SPOT' ? 'provisioningModel' : 'preemptible',
      message: `${machine.machineType} ${verdict} as a Spot or preemptible VM.`,
      fix: 'Make it a standard VM, or choose another machine type.',
    };
  };
}

const spotUnavailable: GceRule = {
  id: 'gce/spot-unavailable',
  severity: 'error',
  summary: 'Bare metal and A4X machines cannot be Spot.',
  check: spotAvailability('no', 'is not offered'),
};

const spotUnverified: GceRule = {
  id: 'gce/spot-unverified',
  severity: 'warning',
  summary: 'No source confirms that the storage-optimised machines that must migrate can be Spot.',
  check: spotAvailability('unverified', 'may not be offered'),
};

const terminationAction: GceRule = {
  id: 'gce/termination-action',
  severity: 'error',
  summary:
    'A termination action, STOP or DELETE, needs Spot or a time limit. Flex-start and reservation-bound VMs must have one.',
  check(machine) {
    const attribute = 'instanceTerminationAction';
    const action = machine.instanceTerminationAction;
    const needsOne = (): boolean => MODELS_THAT_END.includes(machine.provisioningModel ?? '');
    if (action === undefined) {
      if (!needsOne()) return undefined;
      const message = `${nameOf(machine)} is a ${String(machine.provisioningModel)} VM and needs a termination action.`;
      return { attribute, message, fix: { set: 'DELETE' } };
    }
    if (!TERMINATION_ACTIONS.includes(action)) {
      const fix = `Set it to ${either(TERMINATION_ACTIONS.map(quote))}.`;
      return { attribute, message: `${quote(action)} is not a termination action.`, fix };
    }
    if (isSpot(machine) || hasTimeLimit(machine) || needsOne()) return undefined;
    const message = `${nameOf(machine)} is a standard VM with no time limit and cannot have a termination action.`;
    return { attribute, message, fix: 'Remove it.' };
  },
};

const flexStartDuration: GceRule = {
  id: 'gce/flex-start-duration',
  severity: 'error',
  summary: 'A flex-start VM has a time limit of at most 7 days.',
  check(machine) {
    if (machine.provisioningModel !== 'FLEX_START') return undefined;
    if (hasTimeLimit(machine) && (machine.maxRunSeconds ?? 0) <= LONGEST_FLEX_START_SECONDS) return undefined;
    return {
      attribute: 'maxRunDuration',
      message: `${nameOf(machine)} is a flex-start VM and needs a time limit of at most 7 days.`,
      fix: { set: LONGEST_FLEX_START_SECONDS },
    };
  },
};

const reservationBoundSeries: GceRule = {
  id: 'gce/reservation-bound-series',
  severity: 'error',
  summary: 'Only series that cannot migrate are offered as reservation-bound VMs.',
  check(machine) {
    if (machine.provisioningModel !== 'RESERVATION_BOUND') return undefined;
    if (!effectiveRow(machine)?.allows.includes('MIGRATE')) return undefined;
    return {
      attribute: 'provisioningModel',
      message: `${machine.machineType} is not offered as a reservation-bound VM.`,
      fix: { set: 'STANDARD' },
    };
  },
};

const preemptionNotice: GceRule = {
  id: 'gce/preemption-notice',
  severity: 'error',
  summary: 'The preemption notice is 0 or, on a Spot VM, 120 seconds.',
  check(machine) {
    const seconds = machine.preemptionNoticeSeconds;
    if (!seconds || (isSpot(machine) && seconds === PREEMPTION_NOTICE_SECONDS)) return undefined;
    return {
      attribute: 'preemptionNoticeDuration',
      message: `${nameOf(machine)} cannot have a preemption notice of ${formatDuration(seconds)}: it is 0 or, on Spot, 120 seconds.`,
      fix: { set: isSpot(machine) ? PREEMPTION_NOTICE_SECONDS : 0 },
    };
  },
};

export const PROVISIONING_RULES: GceRule[] = [
  provisioningModel,
  spotUnavailable,
  spotUnverified,
  terminationAction,
  flexStartDuration,
  reservationBoundSeries,
  preemptionNotice,
];
