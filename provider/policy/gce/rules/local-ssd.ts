import { formatDuration, HOUR } from '../../duration';
import { isSpot, nameOf } from '../machine';
import { hasLocalSsd, migrationObstacle, restartsOnSameHost, terminationObstacle } from '../traits';
import type { GceRule } from './rule';

const LONGEST_RECOVERY_HOURS = 168;
const SAFE_RECOVERY_SECONDS = 4 * HOUR;

const recoveryTimeout: GceRule = {
  id: 'gce/local-ssd-recovery-timeout',
  severity: 'error',
  summary: 'The local SSD recovery timeout is 0 to 168 whole hours.',
  check({ localSsdRecoverySeconds: seconds }) {
    if (seconds === undefined) return undefined;
    const nearest = Math.min(LONGEST_RECOVERY_HOURS, Math.max(0, Math.ceil(seconds / HOUR))) * HOUR;
    if (nearest === seconds) return undefined;
    return {
      attribute: 'localSsdRecoveryTimeout',
      message: `The timeout must be 0 to ${LONGEST_RECOVERY_HOURS} whole hours, not ${formatDuration(seconds)}.`,
      fix: { set: nearest },
    };
  },
};

const shortRecovery: GceRule = {
  id: 'gce/short-local-ssd-recovery',
  severity: 'warning',
  summary:
    'A recovery timeout of 0 abandons local SSD data, and one under 4 hours may not outlast planned maintenance.',
  check(machine) {
    const seconds = machine.localSsdRecoverySeconds;
    if (seconds === undefined || seconds >= SAFE_RECOVERY_SECONDS || !hasLocalSsd(machine)) return undefined;
    if (seconds !== 0 && !restartsOnSameHost(machine)) return undefined;
    return {
      attribute: 'localSsdRecoveryTimeout',
      message: `${nameOf(machine)} gives up its local SSD data after ${formatDuration(seconds)}, and a host can need longer.`,
      fix: { set: SAFE_RECOVERY_SECONDS },
    };
  },
};

const dataLost: GceRule = {
  id: 'gce/local-ssd-data-lost',
  severity: 'warning',
  summary:
    'Terminating a VM that could migrate, or not restarting it, loses local SSD data that it could keep.',
  check(machine, policy) {
    if (!hasLocalSsd(machine) || isSpot(machine)) return undefined;
    const terminatesByChoice =
      policy.onHostMaintenance === 'TERMINATE' &&
      !migrationObstacle(machine) &&
      !terminationObstacle(machine);
    if (terminatesByChoice) {
      return {
        attribute: 'onHostMaintenance',
        message: `${nameOf(machine)} loses its local SSD data when it is terminated for maintenance, and keeps it when it migrates.`,
        fix: { set: 'MIGRATE' },
      };
    }
    if (policy.automaticRestart) return undefined;
    return {
      attribute: 'automaticRestart',
      message: `${nameOf(machine)} loses its local SSD data when it is left stopped.`,
      fix: { set: true },
    };
  },
};

export const LOCAL_SSD_RULES: GceRule[] = [recoveryTimeout, shortRecovery, dataLost];
