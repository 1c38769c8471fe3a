import type { HostEvent } from '../cloud/maintenance';
import type { SimulatorControl } from '../simulator/control/client';
import type { EntryKind } from '../simulator/control/contract';
import { formatTime } from './clock';
import type { Target } from './cloud';

/** What a simulator adds to the history of a cloud that reports no moves. */
const MOVES: readonly EntryKind[] = [
  'migrated',
  'terminated',
  'restarted',
  'host-error',
  'zonal-outage',
  'guest-shutdown',
];

async function movesOf(control: SimulatorControl, vmId: string): Promise<HostEvent[]> {
  return (await control.timeline(vmId))
    .filter(({ kind }) => MOVES.includes(kind))
    .map(({ time, kind, message }, index) => ({ id: `simulator/${index}`, time, kind, message }));
}

/** A VM's host events, oldest first, with their times in UTC. Without `control`, only those that its cloud reports. */
export async function historyOf({ cloud, vm }: Target, control?: SimulatorControl): Promise<HostEvent[]> {
  const moves = control && !cloud.maintenance.reportsMoves ? await movesOf(control, vm.id) : [];
  return [...(await cloud.maintenance.events(vm)), ...moves]
    .map((event) => ({ ...event, time: formatTime(Date.parse(event.time)) }))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}
