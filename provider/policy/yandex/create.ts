import type { Values } from '../records';
import { requestFieldsOf } from './api';
import { DEFAULT_PLATFORM, PLATFORMS } from './catalog';
import { parsePlatformId, readDeclaredYandexVm, type DeclaredYandexVm } from './declared';
import type { YandexPolicy } from './policy';

export interface NewYandexVm extends Omit<DeclaredYandexVm, 'id'> {
  name: string;
  folderId: string;
  zoneId: string;
  labels?: Record<string, string>;
  metadata?: Record<string, string>;
}

const GIB = 2 ** 30;

/**
 * The body of `InstanceService.Create`. `policy` wins over the VM's own fields, and a GPU platform
 * with no count gets its fewest GPUs. Throws `InvalidValue`.
 */
export function yandexCreateBody(vm: NewYandexVm, policy: Partial<YandexPolicy> = {}): Values {
  const platformId = parsePlatformId(vm.platformId ?? DEFAULT_PLATFORM);
  const gpus = vm.resources?.gpus ?? PLATFORMS.get(platformId)?.gpuCounts?.[0];
  return {
    folderId: vm.folderId,
    zoneId: vm.zoneId,
    name: vm.name,
    labels: vm.labels,
    metadata: vm.metadata,
    platformId,
    resourcesSpec: { cores: '2', memory: String(2 * GIB), ...(!!gpus && { gpus: String(gpus) }) },
    bootDiskSpec: { autoDelete: true, diskSpec: { size: String(10 * GIB) } },
    networkInterfaceSpecs: [{ subnetId: 'default' }],
    schedulingPolicy: vm.schedulingPolicy,
    placementPolicy: vm.placementPolicy,
    localDiskSpecs: vm.localDisks?.map(({ sizeBytes = 100 * GIB }) => ({ size: String(sizeBytes) })),
    ...requestFieldsOf({ ...readDeclaredYandexVm(vm).policy, ...policy } as Partial<YandexPolicy>),
  };
}
