import { chance, textId } from './chance';
import { gceMachineOf } from './judgement';
import type { Vm } from './records';
import type { World } from './world';

/** A host that no other VM is on, and that is therefore outside every event. */
function freshHost(world: World, vm: Vm): string {
  return `host-${textId(world.state.seed, `${vm.uid} ${vm.entries} host`).slice(-8)}`;
}

/** Where a VM goes when it is created or leaves its host. */
export function anotherHost(world: World, vm: Vm): string {
  const { nodeGroup, nodeGroupName } = gceMachineOf(world, vm) ?? {};
  if (nodeGroup?.maintenancePolicy !== 'MIGRATE_WITHIN_NODE_GROUP') return freshHost(world, vm);
  const servers = Array.from(
    { length: nodeGroup.size ?? 0 },
    (_, index) => `${String(nodeGroupName)}-${index + 1}`,
  );
  const others = servers.filter((server) => server !== vm.host);
  return (
    others[Math.floor(chance(world.state.seed, `${vm.uid} ${vm.entries} server`) * others.length)] ?? vm.host
  );
}
