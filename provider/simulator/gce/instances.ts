/** The methods of one instance. */
import { hasLocalSsd } from '../../policy/gce/traits';
import { isRecord } from '../../policy/records';
import { expectShape, withoutNulls } from '../api/body';
import { ApiError } from '../api/errors';
import type { Input, Route } from '../api/route';
import { readGceVm, admit } from '../world/judgement';
import { deleteVm, isStopped, requireStartable, startVm, stopVm, updateVm } from '../world/lifecycle';
import type { WholeGceVm } from '../world/records';
import type { World } from '../world/world';
import { acceleratorsOf, labelsOf, machineTypeLink, metadataOf, planInsert } from './insert';
import { INSTANCE, instanceOf, placeOf, ZONE } from './paths';
import { renderInstance, requireFingerprint } from './render';
import { METADATA, SET_LABELS, SET_MACHINE_RESOURCES, SET_MACHINE_TYPE } from './requests';
import { setScheduling } from './scheduling';

/** Checks a request, and returns what carries it out. */
type Method = (world: World, vm: WholeGceVm, input: Input) => () => void;

export function instanceMethod(type: string, method: Method): Route {
  return {
    method: type === 'delete' ? 'DELETE' : 'POST',
    path: type === 'delete' ? INSTANCE : `${INSTANCE}/${type}`,
    permission: `compute.instances.${type}`,
    plan(world, input) {
      const vm = instanceOf(world, input);
      return { type, target: vm.id, targetId: vm.uid, apply: method(world, vm, input) };
    },
  };
}

function reshape(world: World, vm: WholeGceVm, shape: Partial<WholeGceVm['instance']>): () => void {
  if (!isStopped(vm)) throw new ApiError('precondition', `The instance '${vm.id}' must be stopped first.`);
  Object.assign(vm.instance, shape);
  admit(world, vm);
  return () => updateVm(world, vm, 'its machine');
}

const METHODS: Record<string, Method> = {
  setScheduling(world, vm, { body }) {
    setScheduling(world, vm, body);
    return () => updateVm(world, vm, 'its scheduling');
  },
  setMachineType: (world, vm, { body }) =>
    reshape(world, vm, { machineType: machineTypeLink(vm, expectShape(SET_MACHINE_TYPE, body).machineType) }),
  setMachineResources(world, vm, { body }) {
    const { guestAccelerators } = expectShape(SET_MACHINE_RESOURCES, withoutNulls(body));
    return reshape(world, vm, { guestAccelerators: acceleratorsOf(vm, guestAccelerators) });
  },
  setLabels(world, vm, { body }) {
    const { labels, labelFingerprint } = expectShape(SET_LABELS, withoutNulls(body));
    requireFingerprint(labelFingerprint, vm.instance.labelFingerprint);
    Object.assign(vm.instance, labelsOf(labels));
    return () => updateVm(world, vm, 'its labels');
  },
  setMetadata(world, vm, { body }) {
    const metadata = expectShape(METADATA, withoutNulls(body));
    const current = isRecord(vm.instance.metadata) && vm.instance.metadata.fingerprint;
    requireFingerprint(metadata.fingerprint, current);
    vm.instance.metadata = metadataOf(metadata);
    return () => updateVm(world, vm, 'its metadata');
  },
  start(world, vm) {
    requireStartable(world, vm);
    return () => startVm(world, vm);
  },
  stop(world, vm, { query }) {
    const discard = hasLocalSsd(readGceVm(world, vm).machine)
      ? query.get('discardLocalSsd')?.toLowerCase()
      : 'false';
    if (discard !== 'true' && discard !== 'false') {
      throw new ApiError('invalid', 'The instance has local SSD, so discardLocalSsd must be true or false.');
    }
    return () => stopVm(world, vm, { discardsLocalSsd: discard === 'true' });
  },
  delete(world, vm) {
    if (vm.instance.deletionProtection)
      throw new ApiError('precondition', 'The instance is protected against deletion.');
    return () => deleteVm(world, vm);
  },
};

export const INSTANCE_ROUTES: Route[] = [
  {
    method: 'GET',
    path: INSTANCE,
    permission: 'compute.instances.get',
    read: (world, input) => renderInstance(world, instanceOf(world, input)),
  },
  {
    method: 'POST',
    path: `${ZONE}/instances`,
    permission: 'compute.instances.create',
    plan: (world, input) => planInsert(world, placeOf(input), input.body),
  },
  ...Object.entries(METHODS).map(([type, method]) => instanceMethod(type, method)),
];
