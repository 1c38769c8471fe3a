import type { HostEvent } from '../cloud/maintenance';
import { formatTime } from './clock';
import type { Target } from './cloud';

/** A VM's host events, oldest first, with their times in UTC. */
export async function historyOf({ cloud, vm }: Target): Promise<HostEvent[]> {
  return (await cloud.maintenance.events(vm))
    .map((event) => ({ ...event, time: formatTime(Date.parse(event.time)) }))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}
