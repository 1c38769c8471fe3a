/** What each cloud's metadata service holds for a VM. */
import { lastSegment } from '../../policy/gce/vm-id';
import type { GuestView, MetadataTree } from '../control/contract';
import { renderUpcoming } from '../gce/render';
import { numericId } from '../world/chance';
import type { Vm, WholeGceVm, WholeYandexVm } from '../world/records';
import type { World } from '../world/world';

const TOKEN = JSON.stringify({ access_token: 'simulated', expires_in: 3600, token_type: 'Bearer' });

const flag = (value: unknown): string => (value ? 'TRUE' : 'FALSE');

function gceTree(world: World, vm: WholeGceVm): MetadataTree {
  const { scheduling, machineType } = vm.instance;
  const { items = [] } = vm.instance.metadata as { items?: { key: string; value?: string }[] };
  const projectNumber = numericId(0, vm.scope).slice(0, 12);
  const upcoming = renderUpcoming(world, vm);
  return {
    instance: {
      attributes: Object.fromEntries(items.map(({ key, value = '' }) => [key, value])),
      hostname: `${vm.name}.${vm.zone}.c.${vm.scope}.internal`,
      id: vm.uid,
      'machine-type': `projects/${projectNumber}/machineTypes/${lastSegment(machineType)}`,
      'maintenance-event': vm.notice ?? 'NONE',
      name: vm.name,
      preempted: flag(vm.preempted),
      scheduling: {
        'automatic-restart': flag(scheduling.automaticRestart),
        'on-host-maintenance': String(scheduling.onHostMaintenance),
        preemptible: flag(scheduling.preemptible),
      },
      'upcoming-maintenance': upcoming ? JSON.stringify(upcoming) : 'NONE',
      zone: `projects/${projectNumber}/zones/${vm.zone}`,
    },
    project: { 'numeric-project-id': projectNumber, 'project-id': vm.scope },
  };
}

function yandexTree(vm: WholeYandexVm): MetadataTree | undefined {
  const options = vm.instance.metadataOptions as { gceHttpEndpoint?: string } | undefined;
  if (options?.gceHttpEndpoint === 'DISABLED') return undefined;
  return {
    instance: {
      attributes: (vm.instance.metadata ?? {}) as MetadataTree,
      hostname: String(vm.instance.fqdn),
      id: vm.id,
      'maintenance-event': vm.notice ?? 'NONE',
      name: vm.name,
      ...(!!vm.instance.serviceAccountId && { 'service-accounts': { default: { token: TOKEN } } }),
      zone: `projects/${vm.scope}/zones/${vm.zone}`,
    },
  };
}

export const guestViewOf = (world: World, vm: Vm): GuestView => ({
  uid: vm.uid,
  phase: vm.phase,
  watching: vm.watching ?? false,
  metadata: vm.cloud === 'gce' ? gceTree(world, world.whole(vm)) : yandexTree(world.whole(vm)),
});
