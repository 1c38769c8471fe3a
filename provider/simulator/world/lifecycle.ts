/** What a VM's owner does to it, on either cloud. */
import { ApiError } from '../api/errors';
import { chance } from './chance';
import type { Vm } from './records';
import type { World } from './world';

export const HOSTS_PER_ZONE = 64;

export const isStopped = ({ phase }: Vm): boolean => phase === 'stopped' || phase === 'wiped';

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

export const newborn = (world: World, uid: string): Pick<Vm, 'uid' | 'host' | 'phase' | 'entries'> => ({
  uid,
  host: 1 + Math.floor(chance(world.state.seed, `${uid} host`) * HOSTS_PER_ZONE),
  phase: 'running',
  entries: 0,
});

export function requireZoneUp(world: World, zone: string): void {
  if (!world.state.zonesDown.includes(zone)) return;
  throw new ApiError('precondition', `The zone ${zone} is down. Try again once it is restored.`);
}

/** Makes the VM known by its name. */
export function register(world: World, vm: Vm): void {
  world.holders.put(holderKey(vm), { id: vm.id, uid: vm.uid });
  world.names.put(`${vm.name}/${vm.id}`, vm.id);
}

export function createVm(world: World, vm: Vm): void {
  register(world, vm);
  if (vm.cloud === 'yandex') world.folders.put(`${vm.scope}/${vm.id}`, vm.id);
  world.note(vm, 'created', 'Created.');
  world.save(vm);
}

export function updateVm(world: World, vm: Vm, what: string): void {
  world.note(vm, 'updated', `Updated: ${what}.`);
  world.save(vm);
}

export function startVm(world: World, vm: Vm): void {
  if (!isStopped(vm)) return;
  Object.assign(vm, { phase: 'running', next: undefined, preempted: undefined });
  world.note(vm, 'started', 'Started by hand.');
  world.save(vm);
}

export function stopVm(world: World, vm: Vm): void {
  if (isStopped(vm)) return;
  vm.phase = 'stopped';
  world.note(vm, 'stopped', 'Stopped by hand, so it does not restart by itself.');
  world.save(vm);
}

export function deleteVm(world: World, vm: Vm): void {
  vm.phase = 'deleted';
  world.note(vm, 'deleted', 'Deleted.');
  world.save(vm);
}
