/** A simulated VM as the policy core sees it. Every refusal and every outcome comes from there. */
import { CAMEL_CASE } from '../../policy/dialect';
import { refuseIfBlocked, type Finding } from '../../policy/finding';
import { readInstance as readGceInstance, readNodeGroup } from '../../policy/gce/api';
import type { GceMachine } from '../../policy/gce/machine';
import { GCE } from '../../policy/gce/model';
import type { GcePolicy } from '../../policy/gce/policy';
import type { CloudModel } from '../../policy/model';
import type { Outcome } from '../../policy/outcome';
import { judge } from '../../policy/rule';
import { readInstance as readYandexInstance } from '../../policy/yandex/api';
import { YANDEX } from '../../policy/yandex/model';
import type { GceVm, Vm, WholeVm } from './records';
import type { World } from './world';

export interface Reading<Machine extends object = object, Policy extends object = object> {
  model: CloudModel<Machine, Policy>;
  machine: Machine;
  policy: Policy;
}

const nodeGroupKey = (project: string, zone: string, name: string): string =>
  `projects/${project}/zones/${zone}/nodeGroups/${name}`;

export function readGceVm(world: World, vm: GceVm): Reading<GceMachine, GcePolicy> {
  const { machine, policy } = vm;
  const group =
    machine.nodeGroupName && world.nodeGroups.get(nodeGroupKey(vm.scope, vm.zone, machine.nodeGroupName));
  return { model: GCE, machine: group ? { ...machine, nodeGroup: readNodeGroup(group) } : machine, policy };
}

export const readVm = (world: World, vm: Vm): Reading =>
  vm.cloud === 'gce' ? readGceVm(world, vm) : { model: YANDEX, machine: vm.machine, policy: vm.policy };

export const findingsOf = ({ model, machine, policy }: Reading): Finding[] =>
  judge(model.rules, machine, policy, CAMEL_CASE).findings;

export function outcomeOf(world: World, vm: Vm): Outcome {
  const { model, machine, policy } = readVm(world, vm);
  return model.outcome(machine, policy);
}

export const gceMachineOf = (world: World, vm: Vm): GceMachine | undefined =>
  vm.cloud === 'gce' ? readGceVm(world, vm).machine : undefined;

/** Reads a changed Instance into its VM, and refuses what the rules call an error. */
export function admit(world: World, vm: WholeVm): void {
  Object.assign(vm, vm.cloud === 'gce' ? readGceInstance(vm.instance) : readYandexInstance(vm.instance));
  refuseIfBlocked(findingsOf(readVm(world, vm)));
}
