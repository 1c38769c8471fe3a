import { isDeepStrictEqual } from 'node:util';
import { readInstance } from '../../policy/gce/api';
import { isSpot } from '../../policy/gce/machine';
import { isRecord, mapValues, type Values } from '../../policy/records';
import { quote } from '../../policy/text';
import { expectShape, withoutNulls } from '../api/body';
import { ApiError } from '../api/errors';
import { readGceVm, admit } from '../world/judgement';
import { isStopped } from '../world/lifecycle';
import type { WholeGceVm } from '../world/records';
import type { World } from '../world/world';
import { SCHEDULING } from './requests';

const FIXED_WHILE_RUNNING = [
  'preemptible',
  'provisioningModel',
  'instanceTerminationAction',
  'maxRunDuration',
  'terminationTime',
  'onInstanceStopAction',
  'nodeAffinities',
  'minNodeCpus',
];

/** Lays `given` over what the VM has: null clears a member, and "" says nothing. Then judges the result. */
export function mergeScheduling(world: World, vm: WholeGceVm, given: unknown): void {
  if (!isRecord(given)) throw new ApiError('invalid', `Invalid value for scheduling: ${quote(given)}.`);
  const said = mapValues(given, (value) => (value === '' ? undefined : value));
  const merged: Values = expectShape(SCHEDULING, withoutNulls({ ...vm.instance.scheduling, ...said }));
  vm.instance.scheduling = mapValues(merged, (value, name) =>
    isDeepStrictEqual(value, []) || (value === 0 && name === 'minNodeCpus') ? undefined : value,
  );
  admit(world, vm);

  const { machine, policy } = readGceVm(world, vm);
  if (machine.nodeGroupName !== undefined && !machine.nodeGroup) {
    throw new ApiError('invalid', `The zone ${vm.zone} has no node group ${quote(machine.nodeGroupName)}.`);
  }
  vm.instance.scheduling = {
    onHostMaintenance: policy.onHostMaintenance,
    automaticRestart: policy.automaticRestart,
    preemptible: isSpot(machine),
    ...(!isSpot(machine) && { provisioningModel: 'STANDARD' }),
    ...vm.instance.scheduling,
  };
  Object.assign(vm, readInstance(vm.instance));
}

export function setScheduling(world: World, vm: WholeGceVm, given: unknown): void {
  const before = vm.instance.scheduling;
  const { model, machine } = readGceVm(world, vm);
  mergeScheduling(world, vm, given);
  if (vm.machine.preemptionNoticeSeconds !== machine.preemptionNoticeSeconds) {
    throw new ApiError('invalid', 'preemptionNoticeDuration is fixed when the instance is created.');
  }
  if (isStopped(vm)) return;
  const fixed = FIXED_WHILE_RUNNING.find(
    (name) => !isDeepStrictEqual(before[name], vm.instance.scheduling[name]),
  );
  const lock = model.whyLockedWhileRunning(machine);
  const subject = fixed ?? (lock && `The scheduling of an instance that ${lock}`);
  if (subject)
    throw new ApiError('precondition', `${subject} cannot be changed while the instance is running.`);
}
