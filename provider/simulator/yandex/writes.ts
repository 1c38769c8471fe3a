/** Creating and updating an instance. */
import { isDeepStrictEqual } from 'node:util';
import { isRecord, mapValues, type Values } from '../../policy/records';
import { quote, snakeCase } from '../../policy/text';
import { parsePlatformId } from '../../policy/yandex/declared';
import { UNSPECIFIED } from '../../policy/yandex/policy';
import { expectShape, withoutNulls } from '../api/body';
import { ApiError } from '../api/errors';
import type { Change } from '../api/route';
import { textId } from '../world/chance';
import { admit } from '../world/judgement';
import {
  createVm,
  holderKey,
  isStopped,
  lineage,
  newborn,
  register,
  requireZoneUp,
  updateVm,
} from '../world/lifecycle';
import type { WholeYandexVm } from '../world/records';
import { timestamp, type World } from '../world/world';
import { packed, renderInstance } from './render';
import { CREATE, UPDATABLE, UPDATE } from './requests';

const FIELDS = Object.keys(UPDATABLE);
const FIXED_WHILE_RUNNING = [
  'resources',
  'platformId',
  'networkSettings',
  'schedulingPolicy',
  'placementPolicy',
];
/** An instance cannot be without these, so a reset leaves them. */
const INDISPENSABLE = ['resources', 'platformId'];

const storedName = (field: string): string => (field === 'resourcesSpec' ? 'resources' : field);

/** Proto3 JSON leaves out what is at its default. */
function withoutDefaults(message: Values): Values {
  return mapValues(message, (value, name) => {
    const kept = isRecord(value) && name !== 'labels' && name !== 'metadata' ? withoutDefaults(value) : value;
    const isEmpty = typeof kept === 'object' && kept !== null && Object.keys(kept).length === 0;
    const isDefault =
      kept === '' || kept === false || kept === UNSPECIFIED || (name === 'gpus' && kept === '0');
    return isEmpty || isDefault ? undefined : kept;
  });
}

function requireFreeName(world: World, vm: Pick<WholeYandexVm, 'cloud' | 'scope' | 'zone' | 'name'>): void {
  const holder = vm.name === '' ? undefined : world.holders.get(holderKey(vm));
  if (holder && world.vms.get(holder.id)?.name === vm.name) {
    throw new ApiError('exists', `Instance with name ${quote(vm.name)} already exists`);
  }
}

export const changeOf = (type: string, vm: WholeYandexVm, apply: () => void): Change => ({
  type,
  target: vm.id,
  targetId: vm.id,
  folder: vm.scope,
  apply,
});

export const withInstance = (vm: WholeYandexVm, change: Change): Change => ({
  ...change,
  response: () => packed('yandex.cloud.compute.v1.Instance', renderInstance(vm)),
});

export function planCreate(world: World, body: unknown): Change {
  const request = expectShape(CREATE, withoutNulls(body));
  const { folderId, zoneId, name = '' } = request;
  const identity = { cloud: 'yandex', name, scope: folderId, zone: zoneId } as const;
  requireFreeName(world, identity);
  requireZoneUp(world, zoneId);

  const id = textId(world.state.seed, lineage(world, holderKey(identity)));
  const instance = withoutDefaults({
    id,
    folderId,
    zoneId,
    createdAt: timestamp(world.state.now),
    ...Object.fromEntries(FIELDS.map((field) => [storedName(field), (request as Values)[field]])),
    platformId: parsePlatformId(request.platformId),
    bootDisk: { mode: 'READ_WRITE', autoDelete: request.bootDiskSpec.autoDelete, diskId: textId(0, id) },
    networkInterfaces: request.networkInterfaceSpecs.map(({ subnetId }, index) => ({
      index: String(index),
      subnetId,
    })),
    localDisks: request.localDiskSpecs?.map(({ size }, index) => ({ size, deviceName: `local-${index}` })),
    gpuSettings: request.gpuSettings,
    fqdn: `${id}.auto.internal`,
  }) as WholeYandexVm['instance'];
  const vm = { ...identity, id, ...newborn(id), instance } as WholeYandexVm;
  admit(world, vm);
  return withInstance(
    vm,
    changeOf('CreateInstance', vm, () => createVm(world, vm)),
  );
}

/** With no mask, every field is written, and so each that was not sent is reset. */
function maskedFields(mask = ''): string[] {
  if (mask === '') return FIELDS;
  return mask.split(',').map((path) => {
    const field = FIELDS.find((name) => [name, snakeCase(name)].includes(path.trim()));
    if (field === undefined) throw new ApiError('invalid', `Unknown path ${quote(path)} in updateMask.`);
    return field;
  });
}

export function planUpdate(world: World, before: WholeYandexVm, body: unknown): Change {
  const request = expectShape(UPDATE, withoutNulls(body));
  const fields = maskedFields(request.updateMask);
  const written: Values = { ...before.instance };
  for (const field of fields) {
    const name = storedName(field);
    written[name] = (request as Values)[field] || (INDISPENSABLE.includes(name) ? written[name] : undefined);
  }
  const instance = withoutDefaults(written) as WholeYandexVm['instance'];
  const vm = { ...before, instance, name: (instance.name as string | undefined) ?? '' };

  const fixed = FIXED_WHILE_RUNNING.find((name) => !isDeepStrictEqual(before.instance[name], instance[name]));
  if (fixed && !isStopped(vm))
    throw new ApiError('precondition', `The instance must be stopped to change ${fixed}.`);
  if (vm.name !== before.name) requireFreeName(world, vm);
  admit(world, vm);
  const apply = (): void => {
    if (vm.name !== before.name) {
      world.names.remove(`${before.name}/${vm.id}`);
      // A VM that takes an old name back must not set the name's ids back, or the next would be given twice.
      register(world, vm, world.holders.get(holderKey(vm))?.uid);
    }
    updateVm(world, vm, request.updateMask ? fields.join(', ') : 'every field, since no mask was sent');
  };
  return withInstance(vm, changeOf('UpdateInstance', vm, apply));
}
