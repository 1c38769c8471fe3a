import type * as z from 'zod/mini';
import { parseMachineType } from '../../policy/gce/declared';
import { lastSegment } from '../../policy/gce/vm-id';
import type { Values } from '../../policy/records';
import { expectShape, withoutNulls } from '../api/body';
import { ApiError } from '../api/errors';
import { unlessEmpty } from '../api/paging';
import type { Change } from '../api/route';
import { numericId } from '../world/chance';
import { createVm, holderKey, lineage, newborn, requireZoneUp } from '../world/lifecycle';
import type { WholeGceVm } from '../world/records';
import { timestamp, type World } from '../world/world';
import { zonePath, type Place } from './paths';
import { fingerprintOf, LINK_ROOT } from './render';
import { INSERT, type METADATA } from './requests';
import { mergeScheduling } from './scheduling';

type Insert = z.infer<typeof INSERT>;

const zoneLink = (vm: Pick<WholeGceVm, 'scope' | 'zone'>): string =>
  `${LINK_ROOT}projects/${vm.scope}/zones/${vm.zone}`;

export const machineTypeLink = (vm: Pick<WholeGceVm, 'scope' | 'zone'>, reference: string): string =>
  `${zoneLink(vm)}/machineTypes/${parseMachineType(reference)}`;

export function acceleratorsOf(
  vm: Pick<WholeGceVm, 'scope' | 'zone'>,
  cards: Insert['guestAccelerators'],
): Insert['guestAccelerators'] {
  return unlessEmpty(cards)?.map(({ acceleratorType = '', acceleratorCount }) => ({
    acceleratorType: `${zoneLink(vm)}/acceleratorTypes/${lastSegment(acceleratorType)}`,
    acceleratorCount,
  }));
}

export const labelsOf = (labels: Insert['labels'] = {}): Pick<Insert, 'labels'> & Values => ({
  labels: Object.keys(labels).length > 0 ? labels : undefined,
  labelFingerprint: fingerprintOf(labels),
});

export const metadataOf = ({ items }: z.infer<typeof METADATA> = {}): Values => ({
  kind: 'compute#metadata',
  fingerprint: fingerprintOf(items),
  items: unlessEmpty(items),
});

function attachDisks(vm: WholeGceVm, disks: Insert['disks']): void {
  vm.instance.disks = disks.map(({ initializeParams = {}, ...disk }, index) => {
    const attached = { mode: 'READ_WRITE', boot: false, deviceName: `disk-${index}`, ...disk, index };
    if (disk.type === 'SCRATCH') return { interface: 'NVME', ...attached, diskSizeGb: '375' };
    const { diskName, sourceImage, diskSizeGb = '10', diskType = 'hyperdisk-balanced' } = initializeParams;
    const name =
      diskName ?? (disk.source ? lastSegment(disk.source) : index === 0 ? vm.name : `${vm.name}-${index}`);
    vm.disks[name] = { sourceImage, sizeGb: diskSizeGb, type: lastSegment(diskType) };
    return { ...attached, source: `${zoneLink(vm)}/disks/${name}`, diskSizeGb };
  });
}

export function planInsert(world: World, place: Place, body: unknown): Change {
  const { scheduling = {}, disks, ...given } = expectShape(INSERT, withoutNulls(body));
  const id = `${zonePath(place)}/instances/${given.name}`;
  if (world.vms.get(id)) throw new ApiError('exists', `The resource '${id}' already exists`);
  requireZoneUp(world, place.zone);

  const identity = { cloud: 'gce', id, name: given.name, scope: place.project, zone: place.zone } as const;
  const uid = numericId(world.state.seed, lineage(world, holderKey(identity)));
  const instance = {
    ...given,
    kind: 'compute#instance',
    id: uid,
    creationTimestamp: timestamp(world.state.now),
    zone: zoneLink(identity),
    selfLink: LINK_ROOT + id,
    machineType: machineTypeLink(identity, given.machineType),
    guestAccelerators: acceleratorsOf(identity, given.guestAccelerators),
    networkInterfaces: given.networkInterfaces.map((nic, index) => ({
      ...nic,
      name: `nic${index}`,
      network: `${LINK_ROOT}projects/${place.project}/global/networks/${lastSegment(nic.network ?? 'default')}`,
    })),
    ...labelsOf(given.labels),
    metadata: metadataOf(given.metadata),
    params: undefined,
    scheduling: {},
  };
  // Its machine and its policy follow from the Instance, once that is whole.
  const vm = { ...identity, ...newborn(uid), instance, disks: {} } as unknown as WholeGceVm;
  attachDisks(vm, disks);
  mergeScheduling(world, vm, scheduling);
  return { type: 'insert', target: id, targetId: uid, apply: () => createVm(world, vm) };
}
