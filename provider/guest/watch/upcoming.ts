import { quote, snakeCase } from '../../policy/text';
import type { UpcomingMaintenance } from './events';
import type { Reply } from './metadata';

/** Compute Engine has several ways to say so, one of them an error. */
export function isNothingUpcoming({ status, body }: Reply): boolean {
  if (status === 404 || (status === 200 && ['', 'NONE', '"NONE"'].includes(body))) return true;
  return [200, 503].includes(status) && body.includes('no notifications have been received');
}

const word = (value: unknown): string | undefined =>
  typeof value === 'string' && /^\w+$/.test(value) ? value : undefined;

function time(value: unknown): string | undefined {
  const date = new Date(typeof value === 'string' ? value : NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** Reads every published spelling of the announcement. Undefined if it announces nothing; throws on garbage. */
export function readUpcoming(body: string): UpcomingMaintenance | undefined {
  const fields = Object(JSON.parse(body)) as Record<string, unknown>;
  const field = (name: string): unknown => fields[name] ?? fields[snakeCase(name)];
  const canReschedule = field('canReschedule');
  const upcoming: UpcomingMaintenance = {
    type: word(field('type') ?? field('maintenanceType')),
    status: word(field('maintenanceStatus')),
    canReschedule:
      canReschedule === undefined ? undefined : canReschedule === true || canReschedule === 'true',
    windowStart: time(field('windowStartTime')),
    windowEnd: time(field('windowEndTime')),
    latestWindowStart: time(field('latestWindowStartTime')),
  };
  if (upcoming.type === 'NONE') return undefined;
  if ((upcoming.type ?? upcoming.status ?? upcoming.windowStart) !== undefined) return upcoming;
  throw new Error(`unexpected value ${quote(body)}`);
}
