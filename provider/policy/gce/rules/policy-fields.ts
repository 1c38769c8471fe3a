/** Which values of the three policy fields a machine takes. */
import { formatDuration } from '../../duration';
import type { Problem } from '../../rule';
import { attempt, UNKNOWN } from '../../unknown';
import { isSpot, nameOf } from '../machine';
import { HOST_ERROR_TIMEOUT_SECONDS, type OnHostMaintenance } from '../policy';
import { migrationObstacle, terminationObstacle, type Obstacle } from '../traits';
import type { GceRule } from './rule';

/** Advises the other behaviour, unless the machine cannot have that one either. */
function otherBehaviour(set: OnHostMaintenance, findObstacle: () => Obstacle | undefined): Problem['fix'] {
  const obstacle = attempt(findObstacle);
  if (obstacle === UNKNOWN || !obstacle || obstacle.disputed) return { set };
  return `It also ${obstacle.because}, so no value is legal: change the machine.`;
}

const cannotMigrate: GceRule = {
  id: 'gce/cannot-migrate',
  severity: 'error',
  summary:
    'A VM must terminate if it has a GPU, a TPU, an RDMA interface or much Titanium SSD, or is bare metal, Spot, flex-start, Confidential (but for SEV on N2D) or in a node group that restarts in place.',
  check(machine, policy) {
    const obstacle = policy.onHostMaintenance === 'MIGRATE' ? migrationObstacle(machine) : undefined;
    if (!obstacle || obstacle.disputed) return undefined;
    return {
      attribute: 'onHostMaintenance',
      message: `${nameOf(machine)} ${obstacle.because} and cannot live-migrate.`,
      fix: otherBehaviour('TERMINATE', () => terminationObstacle(machine)),
    };
  },
};

const mustMigrate: GceRule = {
  id: 'gce/must-migrate',
  severity: 'error',
  summary: 'An E2 or a Z3 with at most 18,000 GiB of Titanium SSD must migrate, unless it is Spot.',
  check(machine, policy) {
    const obstacle = policy.onHostMaintenance === 'TERMINATE' ? terminationObstacle(machine) : undefined;
    if (!obstacle || obstacle.disputed) return undefined;
    return {
      attribute: 'onHostMaintenance',
      message: `${nameOf(machine)} ${obstacle.because} and must live-migrate.`,
      fix: otherBehaviour('MIGRATE', () => migrationObstacle(machine)),
    };
  },
};

const disputedBehaviour: GceRule = {
  id: 'gce/disputed-behaviour',
  severity: 'warning',
  summary:
    "Google's documents disagree, or are silent, on whether this machine takes this maintenance behaviour.",
  check(machine, policy) {
    const migrates = policy.onHostMaintenance === 'MIGRATE';
    const obstacle = migrates ? migrationObstacle(machine) : terminationObstacle(machine);
    if (!obstacle?.disputed) return undefined;
    return {
      attribute: 'onHostMaintenance',
      message: `${nameOf(machine)} ${obstacle.because}, and the cloud may refuse to let it ${migrates ? 'live-migrate' : 'terminate'}.`,
      fix: { set: migrates ? 'TERMINATE' : 'MIGRATE' },
    };
  },
};

const spotCannotRestart: GceRule = {
  id: 'gce/spot-cannot-restart',
  severity: 'error',
  summary: 'A Spot or preemptible VM cannot restart automatically.',
  check(machine, policy) {
    if (!policy.automaticRestart || !isSpot(machine)) return undefined;
    return {
      attribute: 'automaticRestart',
      message: `${nameOf(machine)} is a Spot or preemptible VM and cannot restart by itself.`,
      fix: { set: false },
    };
  },
};

const hostErrorTimeout: GceRule = {
  id: 'gce/host-error-timeout',
  severity: 'error',
  summary: 'The host error timeout is 90 to 330 seconds, in steps of 30.',
  check(_machine, { hostErrorTimeout: seconds }) {
    if (seconds === 'default') return undefined;
    const { min, max, step } = HOST_ERROR_TIMEOUT_SECONDS;
    const nearest = Math.min(max, Math.max(min, Math.round(seconds / step) * step));
    if (nearest === seconds) return undefined;
    return {
      attribute: 'hostErrorTimeout',
      message: `The timeout must be ${min} to ${max} seconds in steps of ${step}, not ${formatDuration(seconds)}.`,
      fix: { set: seconds === 0 ? 'default' : nearest },
    };
  },
};

export const POLICY_FIELD_RULES: GceRule[] = [
  cannotMigrate,
  mustMigrate,
  disputedBehaviour,
  spotCannotRestart,
  hostErrorTimeout,
];
