import { DAY, formatDuration, HOUR } from '../../duration';
import type { Problem } from '../../rule';
import { quote } from '../../text';
import { hasTimeLimit, isSpot, nameOf } from '../machine';
import type { GceRule } from './rule';

const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

function outOfRange(
  attribute: string,
  seconds: number | undefined,
  min: number,
  max: number,
): Problem | undefined {
  if (seconds === undefined || (seconds >= min && seconds <= max)) return undefined;
  return {
    attribute,
    message: `It must be between ${formatDuration(min)} and ${formatDuration(max)}, not ${formatDuration(seconds)}.`,
    fix: { set: seconds < min ? min : max },
  };
}

const maxRunDuration: GceRule = {
  id: 'gce/max-run-duration',
  severity: 'error',
  summary: 'A maximum run duration is 30 seconds to 120 days.',
  check: (machine) => outOfRange('maxRunDuration', machine.maxRunSeconds, 30, 120 * DAY),
};

const terminationTime: GceRule = {
  id: 'gce/termination-time',
  severity: 'error',
  summary: 'A termination time is in RFC 3339, and does not stand beside a maximum run duration.',
  check(machine, _policy, dialect) {
    const attribute = 'terminationTime';
    const time = machine.terminationTime;
    if (time === undefined) return undefined;
    if (!RFC_3339.test(time) || Number.isNaN(Date.parse(time))) {
      return {
        attribute,
        message: `${quote(time)} is not an RFC 3339 time.`,
        fix: 'Write it like "2030-01-31T22:00:00Z".',
      };
    }
    if (machine.maxRunSeconds === undefined) return undefined;
    const fix = `Remove it or ${dialect.name('maxRunDuration')}.`;
    return { attribute, message: `${nameOf(machine)} has two time limits.`, fix };
  },
};

const limitWithoutAction: GceRule = {
  id: 'gce/time-limit-without-action',
  severity: 'warning',
  summary: "The cloud is reported to refuse a standard VM's time limit without a termination action.",
  check(machine) {
    if (!hasTimeLimit(machine) || machine.instanceTerminationAction !== undefined) return undefined;
    if (isSpot(machine) || (machine.provisioningModel ?? 'STANDARD') !== 'STANDARD') return undefined;
    return {
      attribute: 'instanceTerminationAction',
      message: `${nameOf(machine)} has a time limit but no termination action, which the cloud may refuse.`,
      fix: { set: 'STOP' },
    };
  },
};

const gracefulShutdown: GceRule = {
  id: 'gce/graceful-shutdown',
  severity: 'error',
  summary: 'A graceful shutdown lasts 1 second to 6 hours. Host events skip it.',
  check: (machine) => outOfRange('gracefulShutdown', machine.gracefulShutdownSeconds, 1, 6 * HOUR),
};

export const TIME_LIMIT_RULES: GceRule[] = [
  maxRunDuration,
  terminationTime,
  limitWithoutAction,
  gracefulShutdown,
];
