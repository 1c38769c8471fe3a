/** What a VM's owner does to it, on either cloud. */
import { ApiError } from '../api/errors';
import type { Phase } from '../control/contract';
import { anotherHost } from './hosts';
import { outcomeOf } from './judgement';
import type { Vm, WholeVm } from './records';
import { comeToRest, loseLocalSsd, showNotice } from './steps';
import { schedule, scheduleNodeMaintenance } from './upcoming';
import type { World } from './world';

const PHASE_WORDS: Record<Phase, string> = {
  running: 'is running',
  notice: 'has had its notice of maintenance',
  migrating: 'is migrating',
  stopping: 'is shutting down',
  unresponsive: 'is unresponsive',
  down: 'is down',
  stopped: 'is stopped',
  wiped: 'is stopped',
  deleted: 'is deleted',
};

export const describePhase = ({ phase }: Pick<Vm, 'phase'>): string => PHASE_WORDS[phase];

export const isStopped = ({ phase }: Vm): boolean => phase === 'stopped' || phase === 'wiped';

export function requireAtRest(vm: Vm): void {
  if (vm.phase !== 'running')
    throw new ApiError('precondition', `The instance ${vm.id} ${describePhase(vm)}.`);
}

export function requireZoneUp(world: World, zone: string): void {
  if (!world.state.zonesDown.includes(zone)) return;
  throw new ApiError('precondition', `The zone ${zone} is down. Try again once it is restored.`);
}

/** To start a running VM changes nothing. One that is going down, or is to restart by itself, cannot be started. */
export function requireStartable(world: World, vm: Vm): void {
  requireZoneUp(world, vm.zone);
  if (vm.phase === 'stopping' || vm.phase === 'down') requireAtRest(vm);
}

/** A Compute Engine name is unique in its zone, and a Yandex Cloud name in its folder. */
export const holderKey = ({
  cloud,
  scope,
  zone,
  name,
}: Pick<Vm, 'cloud' | 'scope' | 'zone' | 'name'>): string =>
  cloud === 'gce' ? `${scope}/${zone}/${name}` : `${scope}/${name}`;

/** What makes a new VM's ids differ from those of the last one with its name. */
export const lineage = (world: World, key: string): string => `${key} ${world.holders.get(key)?.uid ?? ''}`;

export const newborn = (uid: string): Pick<Vm, 'uid' | 'host' | 'phase' | 'entries'> => ({
  uid,
  host: '',
  phase: 'running',
  entries: 0,
});

/** Makes the VM known by its name. `uid` is what the ids of the next VM with that name follow from. */
export function register(world: World, vm: Vm, uid = vm.uid): void {
  world.holders.put(holderKey(vm), { id: vm.id, uid });
  world.names.put(`${vm.name}/${vm.id}`, vm.id);
}

export function createVm(world: World, vm: WholeVm): void {
  register(world, vm);
  if (vm.cloud === 'yandex') world.folders.put(`${vm.scope}/${vm.id}`, vm.id);
  vm.host = anotherHost(world, vm);
  world.note(vm, 'created', 'Created.');
  scheduleNodeMaintenance(world, vm);
  world.saveWhole(vm);
}

export function updateVm(world: World, vm: WholeVm, what: string): void {
  // The deadline stands, but what happens at it follows the new policy.
  if (vm.phase === 'notice') showNotice(vm, outcomeOf(world, vm).maintenance);
  world.note(vm, 'updated', `Updated: ${what}.`);
  // The new policy may be owed an announcement that the old one was not.
  if (vm.upcoming && !vm.upcoming.announced && !vm.upcoming.started) schedule(world, vm, vm.upcoming.startAt);
  world.saveWhole(vm);
}

export function startVm(world: World, vm: Vm): void {
  if (!isStopped(vm)) return;
  if (vm.next?.step === 'wipe') loseLocalSsd(world, vm);
  Object.assign(vm, { host: anotherHost(world, vm), preempted: undefined });
  comeToRest(world, vm, 'running', 'started', 'Started by hand.');
  world.save(vm);
}

export function stopVm(world: World, vm: Vm, { discardsLocalSsd = false } = {}): void {
  if (isStopped(vm)) return;
  comeToRest(world, vm, 'stopped', 'stopped', 'Stopped by hand, so it does not restart by itself.');
  if (discardsLocalSsd) loseLocalSsd(world, vm);
  world.save(vm);
}

export function deleteVm(world: World, vm: Vm): void {
  comeToRest(world, vm, 'deleted', 'deleted', 'Deleted.');
  world.save(vm);
}
