/** How each cloud tells its customer of a host event. */
import { newOperation, saveOperation } from '../api/operations';
import { sortable } from '../store/store';
import type { Vm } from './records';
import { timestamp, type World } from './world';

const SYSTEM_EVENTS = {
  migrateOnHostMaintenance: 'Instance migrated during Compute Engine maintenance.',
  terminateOnHostMaintenance: 'Instance terminated during Compute Engine maintenance.',
  automaticRestart: 'Instance automatically restarted by Compute Engine.',
  hostError: 'Instance terminated by Compute Engine.',
  preempted: 'Instance was preempted.',
  guestTerminate: 'Instance terminated by guest OS shutdown.',
  upcomingMaintenance: 'Maintenance is scheduled for this instance.',
};

/** Compute Engine's: a zone operation, which is also an entry of its log. */
export function systemEvent(world: World, vm: Vm, event: keyof typeof SYSTEM_EVENTS): void {
  if (vm.cloud !== 'gce') return;
  const facts = {
    type: `compute.instances.${event}`,
    target: vm.id,
    targetId: vm.uid,
    message: SYSTEM_EVENTS[event],
  };
  saveOperation(world, newOperation(world, { cloud: 'gce', ...facts }));
}

/** Yandex Cloud's. */
export function email(world: World, vm: Vm, subject: string, body: string): void {
  if (vm.cloud !== 'yandex') return;
  const { now } = world.state;
  world.outbox.put(`${sortable(now)}/${vm.uid}/${sortable(vm.entries)}`, {
    time: timestamp(now),
    vm: vm.id,
    subject,
    body,
  });
}
