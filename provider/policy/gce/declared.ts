/** A VM as the official providers declare it, in Pulumi's spelling. */
import { InvalidValue } from '../errors';
import type { Declaration } from '../model';
import { blockOf, BOOLEAN, listOf, NUMBER, objectOf, optional, STRING, type ValueOf } from '../schema/shape';
import { readEach, type Readers, type TentativeMembers } from '../unknown';
import type { GceMachine } from './machine';
import { GCE_FIELDS, type GcePolicy } from './policy';
import { lastSegment } from './vm-id';

const SECONDS = blockOf('Seconds', { seconds: optional(NUMBER, 'Whole seconds.') });

const NODE_AFFINITY = objectOf('NodeAffinity', {
  key: optional(STRING, 'The node label.'),
  operator: optional(STRING, '`IN` or `NOT_IN`.'),
  values: optional(listOf(STRING), 'The values of the label.'),
});

export const SCHEDULING = blockOf('Scheduling', {
  onHostMaintenance: optional(STRING, '`MIGRATE` or `TERMINATE`.'),
  automaticRestart: optional(BOOLEAN, 'Whether the VM restarts by itself.'),
  hostErrorTimeoutSeconds: optional(
    NUMBER,
    'Seconds before an unresponsive VM counts as failed; 0 is unset.',
  ),
  localSsdRecoveryTimeout: optional(SECONDS, 'How long a restart waits for local SSD data.'),
  preemptible: optional(BOOLEAN, 'True on Spot and preemptible VMs.'),
  provisioningModel: optional(STRING, '`STANDARD`, `SPOT`, `FLEX_START` or `RESERVATION_BOUND`.'),
  instanceTerminationAction: optional(STRING, '`STOP` or `DELETE`.'),
  preemptionNoticeDuration: optional(SECONDS, 'The notice of a preemption.'),
  maxRunDuration: optional(SECONDS, 'How long the VM may run.'),
  terminationTime: optional(STRING, 'When the VM is terminated, in RFC 3339.'),
  gracefulShutdown: optional(
    blockOf('GracefulShutdown', {
      maxDuration: optional(SECONDS, 'How long a stop by hand waits for the guest.'),
    }),
    'Graceful shutdown, which host events skip.',
  ),
  nodeAffinities: optional(listOf(NODE_AFFINITY), 'The sole-tenant nodes that the VM may run on.'),
});

const GUEST_ACCELERATOR = objectOf('GuestAccelerator', {
  type: optional(STRING, 'The card, such as `nvidia-tesla-t4`.'),
  count: optional(NUMBER, 'How many.'),
});

export const DECLARED_GCE_VM = objectOf('Machine', {
  instanceId: optional(STRING, "The VM's unique number, which changes when it is replaced."),
  machineType: optional(STRING, 'The machine type, by name or URL.'),
  zone: optional(STRING, 'The zone.'),
  minCpuPlatform: optional(STRING, 'The minimum CPU platform, such as `AMD Milan`.'),
  guestAccelerators: optional(listOf(GUEST_ACCELERATOR), 'Attached GPUs.', {
    terraformName: 'guest_accelerator',
  }),
  scratchDisks: optional(
    listOf(objectOf('ScratchDisk', { interface: optional(STRING, '`NVME` or `SCSI`.') })),
    'Attached local SSDs.',
    { terraformName: 'scratch_disk' },
  ),
  networkInterfaces: optional(
    listOf(
      objectOf('NetworkInterface', { nicType: optional(STRING, 'The kind of interface, such as `GVNIC`.') }),
    ),
    'Network interfaces.',
    { terraformName: 'network_interface' },
  ),
  confidentialInstanceConfig: optional(
    blockOf('ConfidentialInstanceConfig', {
      confidentialInstanceType: optional(STRING, '`SEV`, `SEV_SNP` or `TDX`.'),
      enableConfidentialCompute: optional(BOOLEAN, 'The older way to ask for `SEV`.'),
    }),
    'Confidential computing.',
  ),
  scheduling: optional(SCHEDULING, "The VM's own scheduling options."),
});

export type DeclaredGceVm = ValueOf<typeof DECLARED_GCE_VM>;

const NODE_GROUP_KEY = 'compute.googleapis.com/node-group-name';
const LONGEST_MACHINE_TYPE = 63;

/** The bare name of a machine type, from its name or its URL. */
export function parseMachineType(reference: string): string {
  const name = lastSegment(reference.trim()).toLowerCase();
  if (name.length <= LONGEST_MACHINE_TYPE && /^[a-z][-a-z0-9]*$/.test(name)) return name;
  throw new InvalidValue(
    'The machine type is neither a name nor a URL that ends in one.',
    'Give one such as "n2-standard-4".',
  );
}

// Providers and the API write an unset string as "", and an unset number as 0.
const unlessEmpty = <T extends string | number>(value: T | undefined): T | undefined => value || undefined;

const MACHINE: Readers<DeclaredGceVm, Omit<GceMachine, 'nodeGroup'>> = {
  machineType: ({ machineType }) => (machineType ? parseMachineType(machineType) : undefined),
  zone: ({ zone }) => unlessEmpty(lastSegment(zone ?? '')),
  gpus: (vm) => vm.guestAccelerators?.reduce((sum, { count = 0 }) => sum + count, 0),
  gpuType: (vm) => unlessEmpty(lastSegment(vm.guestAccelerators?.find(({ count }) => count)?.type ?? '')),
  localSsds: (vm) => vm.scratchDisks?.length,
  localSsdRecoverySeconds({ scheduling }) {
    // A timeout of zero travels as an empty duration.
    const timeout = scheduling?.localSsdRecoveryTimeout;
    return timeout && (timeout.seconds ?? 0);
  },
  preemptible: (vm) => vm.scheduling?.preemptible,
  provisioningModel: (vm) => unlessEmpty(vm.scheduling?.provisioningModel),
  instanceTerminationAction: (vm) => unlessEmpty(vm.scheduling?.instanceTerminationAction),
  preemptionNoticeSeconds: (vm) => unlessEmpty(vm.scheduling?.preemptionNoticeDuration?.seconds),
  maxRunSeconds: (vm) => vm.scheduling?.maxRunDuration?.seconds,
  terminationTime: (vm) => unlessEmpty(vm.scheduling?.terminationTime),
  gracefulShutdownSeconds: (vm) => unlessEmpty(vm.scheduling?.gracefulShutdown?.maxDuration?.seconds),
  confidentialType({ confidentialInstanceConfig: config }) {
    const type = config?.confidentialInstanceType;
    if (type && type !== 'CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED') return type;
    return config?.enableConfidentialCompute ? 'SEV' : undefined;
  },
  minCpuPlatform: (vm) => unlessEmpty(vm.minCpuPlatform),
  rdma: (vm) => vm.networkInterfaces?.some(({ nicType }) => nicType === 'IRDMA' || nicType === 'MRDMA'),
  soleTenant: (vm) => vm.scheduling?.nodeAffinities && vm.scheduling.nodeAffinities.length > 0,
  nodeGroupName: (vm) =>
    vm.scheduling?.nodeAffinities?.find(({ key, operator }) => key === NODE_GROUP_KEY && operator === 'IN')
      ?.values?.[0],
};

const POLICY: Readers<DeclaredGceVm, GcePolicy> = {
  onHostMaintenance(vm) {
    const word = vm.scheduling?.onHostMaintenance;
    return word ? GCE_FIELDS.onHostMaintenance.meaning(word) : undefined;
  },
  automaticRestart: (vm) => vm.scheduling?.automaticRestart,
  hostErrorTimeout: (vm) => unlessEmpty(vm.scheduling?.hostErrorTimeoutSeconds),
};

export function readDeclaredGceVm(vm: TentativeMembers<DeclaredGceVm>): Declaration<GceMachine, GcePolicy> {
  return { uid: vm.instanceId, machine: readEach(vm, MACHINE), policy: readEach(vm, POLICY) };
}
