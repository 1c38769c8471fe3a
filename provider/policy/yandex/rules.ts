import { formatDuration } from '../duration';
import type { Rule } from '../rule';
import { either } from '../text';
import { attempt, UNKNOWN } from '../unknown';
import { PLATFORMS } from './catalog';
import {
  hasGpu,
  LONGEST_GRACE_SECONDS,
  longestGraceSeconds,
  nameOf,
  whyAlwaysStops,
  type YandexMachine,
} from './machine';
import { UNSPECIFIED, type YandexPolicy } from './policy';

type YandexRule = Rule<YandexMachine, YandexPolicy>;

const cannotMigrate: YandexRule = {
  id: 'yandex/cannot-migrate',
  severity: 'error',
  summary: 'A VM with a GPU cannot live-migrate.',
  check(machine, policy) {
    if (policy.maintenancePolicy !== 'MIGRATE' || !hasGpu(machine)) return undefined;
    return {
      attribute: 'maintenancePolicy',
      message: `${nameOf(machine)} has a GPU and cannot live-migrate.`,
      fix: { set: 'RESTART' },
    };
  },
};

const graceTooLong: YandexRule = {
  id: 'yandex/grace-too-long',
  severity: 'error',
  summary: 'The grace period is at most 60 seconds, or 1 hour with a GPU.',
  check(machine, { maintenanceGracePeriod: grace }) {
    const attribute = 'maintenanceGracePeriod';
    const { withoutGpu, withGpu } = LONGEST_GRACE_SECONDS;
    if (grace <= withoutGpu) return undefined;
    if (grace > withGpu && attempt(() => hasGpu(machine)) === UNKNOWN) {
      const message = `No VM can wait ${formatDuration(grace)}: the limit is ${formatDuration(withoutGpu)}, or ${formatDuration(withGpu)} with a GPU.`;
      return { attribute, message, fix: { set: withoutGpu } };
    }
    const longest = longestGraceSeconds(machine);
    if (grace <= longest) return undefined;
    return {
      attribute,
      message: `${nameOf(machine)} has ${hasGpu(machine) ? 'a' : 'no'} GPU and can wait at most ${formatDuration(longest)}, not ${formatDuration(grace)}.`,
      fix: { set: longest },
    };
  },
};

const graceTooShort: YandexRule = {
  id: 'yandex/grace-too-short',
  severity: 'error',
  summary: 'A grace period above zero is at least 1 second.',
  check(_machine, { maintenanceGracePeriod: grace }) {
    if (grace === 0 || grace >= 1) return undefined;
    return {
      attribute: 'maintenanceGracePeriod',
      message: `The shortest grace period is 1s, not ${formatDuration(grace)}.`,
      fix: { set: 1 },
    };
  },
};

const graceWithoutPolicy: YandexRule = {
  id: 'yandex/grace-without-policy',
  severity: 'warning',
  summary: 'A grace period does nothing while the policy is unspecified.',
  check(machine, policy) {
    if (policy.maintenanceGracePeriod === 0 || policy.maintenancePolicy !== UNSPECIFIED) return undefined;
    return {
      attribute: 'maintenancePolicy',
      message: `${nameOf(machine)} has a grace period but no policy, so it gets no notice and no wait.`,
      fix: { set: hasGpu(machine) ? 'RESTART' : 'MIGRATE' },
    };
  },
};

const restartWithoutGrace: YandexRule = {
  id: 'yandex/restart-without-grace',
  severity: 'warning',
  summary: 'RESTART with no grace period reboots the VM with no notice.',
  check(machine, policy) {
    if (policy.maintenancePolicy !== 'RESTART' || policy.maintenanceGracePeriod > 0 || machine.preemptible)
      return undefined;
    return {
      attribute: 'maintenanceGracePeriod',
      message: `${nameOf(machine)} has no grace period, so it restarts with no notice${hasGpu(machine) ? ', e-mail or task' : ''}.`,
      fix: { set: longestGraceSeconds(machine) },
    };
  },
};

const alwaysStops: YandexRule = {
  id: 'yandex/always-stops',
  severity: 'warning',
  summary:
    'A VM that is preemptible, has local disks or is pinned to a host stops at maintenance, whatever its policy.',
  check(machine, policy) {
    const because = policy.maintenancePolicy === UNSPECIFIED ? undefined : whyAlwaysStops(machine);
    if (because === undefined) return undefined;
    return {
      attribute: 'maintenancePolicy',
      message: `${nameOf(machine)} ${because} and stops at maintenance, whatever its policy.`,
      // A VM on a dedicated host still gets the policy's notice, which clearing it would take away.
      fix: machine.preemptible
        ? { set: UNSPECIFIED }
        : 'Count on the notice alone, or tie the VM to a host group, with no local disks.',
    };
  },
};

const localDisksWiped: YandexRule = {
  id: 'yandex/local-disk-data-lost',
  severity: 'warning',
  summary: 'Maintenance of a dedicated host stops a VM with local disks, and wipes them 12 hours later.',
  check(machine) {
    if (!machine.localDisks) return undefined;
    return {
      attribute: 'localDisks',
      message: `${nameOf(machine)} loses the data on its local disks when its host is maintained.`,
      fix: 'Keep what must last on a network disk.',
    };
  },
};

const unknownPlatform: YandexRule = {
  id: 'yandex/unknown-platform',
  severity: 'warning',
  summary: 'The catalog lacks this platform, or this number of GPUs on it.',
  check(machine) {
    const platform = PLATFORMS.get(machine.platformId);
    if (!platform) {
      return {
        attribute: 'platformId',
        message: `${machine.platformId} is not in hostward's catalog, so it is judged by its name and its number of GPUs.`,
        fix: 'Check its spelling.',
      };
    }
    const offered = platform.gpuCounts ?? [0];
    if (machine.gpus === undefined || offered.includes(machine.gpus)) return undefined;
    return {
      attribute: 'gpus',
      message: `${machine.platformId} is not known to come with ${machine.gpus} GPUs.`,
      fix: `Set it to ${either(offered)}.`,
    };
  },
};

export const YANDEX_RULES: YandexRule[] = [
  cannotMigrate,
  graceTooLong,
  graceTooShort,
  graceWithoutPolicy,
  restartWithoutGrace,
  alwaysStops,
  localDisksWiped,
  unknownPlatform,
];
