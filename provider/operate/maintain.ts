/** Starts, or moves, the maintenance that a cloud has announced. */
import * as z from 'zod/mini';
import type { UpcomingMaintenance } from '../cloud/client';
import { HostwardError, InvalidValue } from '../policy/errors';
import { quote } from '../policy/text';
import { formatTime, type Clock } from './clock';
import { nameOf, type Target } from './cloud';
import { requireUnchanged } from './disruption';

export interface MaintenancePlan {
  upcoming: UpcomingMaintenance;
  /** RFC 3339. Absent means now. */
  at?: string;
}

/** A time without a zone would mean one thing here and another to the cloud. */
export function parseTime(text: string): number {
  const time = text
    .trim()
    .toUpperCase()
    .replace(' ', 'T')
    .replace(/(T\d\d:\d\d)(?=[Z+-])/, '$1:00');
  if (z.iso.datetime({ offset: true }).safeParse(time).success) return Date.parse(time);
  throw new InvalidValue(
    `${quote(text)} is not a time with a zone.`,
    'Give one such as 2030-01-31T02:00Z or 2030-01-31T05:00+03:00.',
  );
}

async function requireInWindow(
  time: number,
  { latestStartTime }: UpcomingMaintenance,
  clock: Clock,
): Promise<void> {
  const now = await clock.now();
  if (time >= now && (latestStartTime === undefined || time <= Date.parse(latestStartTime))) return;
  const end = latestStartTime === undefined ? '' : ` and no later than ${latestStartTime}`;
  throw new HostwardError(`The maintenance must start after ${formatTime(now)}${end}.`);
}

/** Reads only. Throws if the cloud would refuse. */
export async function planMaintenance(
  { cloud, vm }: Target,
  clock: Clock,
  time?: number,
): Promise<MaintenancePlan> {
  if (time !== undefined && !cloud.maintenance.takesTime)
    throw new HostwardError(
      `${cloud.model.title} can start maintenance now, but not at a time that you choose.`,
    );

  const upcoming = (await cloud.maintenance.upcoming([vm])).get(vm.id);
  if (!upcoming)
    throw new HostwardError(
      `${nameOf(vm)} has no maintenance pending. To rehearse one, use "hostward drill".`,
    );
  if (!upcoming.canReschedule) {
    throw new HostwardError(
      `The maintenance of ${nameOf(vm)} is ${upcoming.status}, from ${upcoming.startTime ?? 'an unknown time'}, and ${cloud.model.title} does not let it be moved.`,
    );
  }
  if (time === undefined) return { upcoming };
  await requireInWindow(time, upcoming, clock);
  return { upcoming, at: formatTime(time) };
}

export async function maintain(target: Target, { upcoming, at }: MaintenancePlan): Promise<void> {
  await requireUnchanged(target);
  await target.cloud.maintenance.start(target.vm, upcoming, at);
}
