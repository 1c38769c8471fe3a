/** The events that a user can fire. */
import { DAY } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import type { EventKind, Hits, Phase } from '../control/contract';
import { outcomeOf } from './judgement';
import { describePhase } from './lifecycle';
import type { Vm } from './records';
import { systemEvent } from './reports';
import { beginMaintenance, comeToRest, failHost, hang, loseLocalSsd, takeStep } from './steps';
import { announce, inWindow, schedule } from './upcoming';
import { SECOND, timestamp, type World } from './world';

/** How far ahead maintenance is scheduled for a VM that is not told of it. */
const UNANNOUNCED_LEAD_DAYS = 3;

const ALIVE: readonly Phase[] = ['running', 'notice', 'migrating', 'stopping'];

interface HostEvent {
  /** The phases in which it can reach a VM. Default: any. */
  phases?: readonly Phase[];
  /** Why else it cannot, to follow the VM's name. */
  obstacle?(world: World, vm: Vm): string | undefined;
  /** Makes it an event of the VM's whole zone. */
  zoneIsDown?: boolean;
  hit?(world: World, vm: Vm): void;
}

function stopForGood(world: World, vm: Vm, kind: 'zonal-outage' | 'guest-shutdown', what: string): void {
  comeToRest(world, vm, 'stopped', kind, `${what} Automatic restart does not apply.`);
  if (vm.cloud === 'gce' && outcomeOf(world, vm).hostError.localSsd !== 'none') loseLocalSsd(world, vm);
}

const EVENTS: Record<EventKind, HostEvent> = {
  maintenance: {
    phases: ['running'],
    hit(world, vm) {
      // On Yandex Cloud, a VM that gets tasks gets one for any maintenance.
      if (vm.cloud === 'yandex' && !vm.upcoming) schedule(world, vm, world.state.now);
      beginMaintenance(world, vm);
    },
  },
  'scheduled-maintenance': {
    phases: ['running'],
    obstacle: (_world, { upcoming }) =>
      upcoming?.announced ? `has maintenance announced for ${timestamp(upcoming.startAt)}` : undefined,
    hit(world, vm) {
      const days = outcomeOf(world, vm).maintenance.advanceNoticeDays;
      const startAt = inWindow(world, vm, world.state.now + (days || UNANNOUNCED_LEAD_DAYS) * DAY * SECOND);
      schedule(world, vm, startAt);
      // A window puts the start off, but not the news.
      if (vm.upcoming?.announceAt !== undefined) announce(world, vm, vm.upcoming);
      if (days > 0) return;
      world.note(
        vm,
        'scheduled',
        `Maintenance is due at ${timestamp(startAt)}. The cloud does not announce it to this VM.`,
      );
    },
  },
  'background-update': {
    phases: ['running'],
    hit: (world, vm) =>
      world.note(vm, 'background-update', 'Its host is updated under it, with no notice or pause.'),
  },
  'host-error': { phases: [...ALIVE, 'unresponsive'], hit: failHost },
  unresponsive: { phases: ['running'], hit: hang },
  'guest-shutdown': {
    phases: ALIVE,
    hit(world, vm) {
      // A guest that obeys the soft power-off only spares itself the forced one.
      if (vm.next?.step === 'halt') takeStep(world, vm, vm.next);
      else {
        systemEvent(world, vm, 'guestTerminate');
        stopForGood(world, vm, 'guest-shutdown', 'Shut down from inside.');
      }
    },
  },
  'zonal-outage': {
    phases: [...ALIVE, 'unresponsive', 'down'],
    zoneIsDown: true,
    hit: (world, vm) => stopForGood(world, vm, 'zonal-outage', 'Its zone went down.'),
  },
  'zone-restored': {
    zoneIsDown: false,
    obstacle: (world, { zone }) =>
      world.state.zonesDown.includes(zone) ? undefined : 'is in a zone that is up',
  },
};

function obstacleTo(world: World, vm: Vm, event: HostEvent): string | undefined {
  return event.phases?.includes(vm.phase) === false ? describePhase(vm) : event.obstacle?.(world, vm);
}

function fire(world: World, vms: readonly Vm[], event: HostEvent): Hits {
  const hits: Hits = { hit: 0, skipped: [] };
  const zones = new Set<string>();
  for (const vm of vms) {
    zones.add(vm.zone);
    const reason = obstacleTo(world, vm, event);
    if (reason !== undefined) {
      hits.skipped.push({ id: vm.id, name: vm.name, reason });
      continue;
    }
    event.hit?.(world, vm);
    world.save(vm);
    hits.hit += 1;
  }
  if (event.zoneIsDown !== undefined) {
    const others = world.state.zonesDown.filter((zone) => !zones.has(zone));
    world.state.zonesDown = event.zoneIsDown ? [...others, ...zones].sort() : others;
    world.state.revision += 1;
  }
  return hits;
}

export function fireAtAll(world: World, kind: EventKind): Hits {
  const hits = fire(world, world.vms.rows(), EVENTS[kind]);
  if (kind === 'zone-restored') world.state.zonesDown = [];
  return hits;
}

export function fireAt(world: World, vm: Vm, kind: EventKind): Hits {
  const event = EVENTS[kind];
  const isZonal = event.zoneIsDown !== undefined;
  const obstacle = isZonal ? event.obstacle?.(world, vm) : obstacleTo(world, vm, event);
  if (obstacle !== undefined) {
    const advice = vm.next ? ' Advance the clock first.' : '';
    throw new HostwardError(`${vm.name || vm.id} ${obstacle}, so it cannot have the event ${kind}.${advice}`);
  }
  return fire(world, isZonal ? world.vms.rows().filter(({ zone }) => zone === vm.zone) : [vm], event);
}
