/** A VM as the official providers declare it, in Pulumi's spelling. */
import { InvalidValue } from '../errors';
import type { Declaration } from '../model';
import { blockOf, BOOLEAN, listOf, NUMBER, objectOf, optional, STRING, type ValueOf } from '../schema/shape';
import { readEach, type Readers, type TentativeMembers } from '../unknown';
import type { YandexMachine } from './machine';
import { YANDEX_FIELDS, type YandexPolicy } from './policy';

const HOST_AFFINITY_RULE = objectOf('HostAffinityRule', {
  key: optional(STRING, '`yc.hostId` or `yc.hostGroupId`.'),
  op: optional(STRING, '`IN` or `NOT_IN`.'),
});

export const DECLARED_YANDEX_VM = objectOf('Machine', {
  id: optional(STRING, "The VM's id, which changes when it is replaced."),
  platformId: optional(STRING, 'The platform, such as `standard-v3`.'),
  resources: optional(
    blockOf('Resources', { gpus: optional(NUMBER, 'The number of GPUs.') }),
    'Compute resources.',
  ),
  schedulingPolicy: optional(
    blockOf('SchedulingPolicy', { preemptible: optional(BOOLEAN, 'Whether the VM is preemptible.') }),
    'Scheduling.',
  ),
  placementPolicy: optional(
    blockOf('PlacementPolicy', {
      hostAffinityRules: optional(listOf(HOST_AFFINITY_RULE), 'The dedicated hosts that the VM may run on.'),
    }),
    'Placement.',
  ),
  localDisks: optional(
    listOf(objectOf('LocalDisk', { sizeBytes: optional(NUMBER, 'The size in bytes.') })),
    'Local disks of a dedicated host.',
    { terraformName: 'local_disk' },
  ),
  maintenancePolicy: optional(STRING, "The policy that the VM's own resource sets."),
  maintenanceGracePeriod: optional(STRING, "The grace period that the VM's own resource sets."),
});

export type DeclaredYandexVm = ValueOf<typeof DECLARED_YANDEX_VM>;

export function parsePlatformId(text: string): string {
  const id = text.trim().toLowerCase();
  if (/^[a-z][-a-z0-9]{0,62}$/.test(id)) return id;
  throw new InvalidValue('The platform is not a platform id.', 'Give one such as "standard-v3".');
}

const MACHINE: Readers<DeclaredYandexVm, YandexMachine> = {
  platformId: ({ platformId }) => (platformId ? parsePlatformId(platformId) : undefined),
  gpus: (vm) => vm.resources && (vm.resources.gpus ?? 0),
  preemptible: (vm) => vm.schedulingPolicy && (vm.schedulingPolicy.preemptible ?? false),
  localDisks: (vm) => vm.localDisks?.length,
  pinnedToHost(vm) {
    // The rules are alternatives: one that names a group lets the VM move within it.
    const rules = vm.placementPolicy?.hostAffinityRules;
    return rules && rules.length > 0 && rules.every(({ key, op }) => key === 'yc.hostId' && op === 'IN');
  },
};

const POLICY: Readers<DeclaredYandexVm, YandexPolicy> = {
  maintenancePolicy: ({ maintenancePolicy: word }) =>
    word ? YANDEX_FIELDS.maintenancePolicy.meaning(word) : undefined,
  maintenanceGracePeriod: ({ maintenanceGracePeriod: text }) =>
    text ? YANDEX_FIELDS.maintenanceGracePeriod.meaning(text) : undefined,
};

export function readDeclaredYandexVm(
  vm: TentativeMembers<DeclaredYandexVm>,
): Declaration<YandexMachine, YandexPolicy> {
  return { uid: vm.id, machine: readEach(vm, MACHINE), policy: readEach(vm, POLICY) };
}
