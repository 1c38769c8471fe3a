import { mapValues, type Values } from '../records';
import { schedulingOf } from './api';
import { readDeclaredGceVm, type DeclaredGceVm } from './declared';
import { defaultPolicy } from './defaults';
import type { GceMachine } from './machine';
import type { GcePolicy } from './policy';

export interface NewGceVm extends Omit<DeclaredGceVm, 'instanceId'> {
  name: string;
  machineType: string;
  zone: string;
  labels?: Record<string, string>;
  metadata?: Record<string, string>;
}

const BOOT_DISK = {
  boot: true,
  autoDelete: true,
  initializeParams: { sourceImage: 'projects/debian-cloud/global/images/family/debian-12' },
};

/**
 * The body of `instances.insert`. `policy` wins over the VM's own `scheduling`, and a field that
 * neither gives is filled in with a legal value. Throws `InvalidValue`.
 */
export function gceCreateBody(vm: NewGceVm, policy: Partial<GcePolicy> = {}): Values {
  const declared = readDeclaredGceVm(vm);
  const machine = declared.machine as GceMachine;
  const whole = { ...defaultPolicy(machine), ...declared.policy, ...policy } as GcePolicy;
  const scheduling = mapValues<unknown, unknown>(
    { ...vm.scheduling, ...schedulingOf(whole) },
    (value) => value ?? undefined,
  );
  const interfaces = vm.networkInterfaces?.length ? vm.networkInterfaces : [{}];
  return {
    name: vm.name,
    machineType: `zones/${vm.zone}/machineTypes/${machine.machineType}`,
    labels: vm.labels,
    metadata: vm.metadata && { items: Object.entries(vm.metadata).map(([key, value]) => ({ key, value })) },
    minCpuPlatform: vm.minCpuPlatform,
    confidentialInstanceConfig: vm.confidentialInstanceConfig,
    guestAccelerators: vm.guestAccelerators?.map(({ type, count }) => ({
      acceleratorType: type,
      acceleratorCount: count,
    })),
    disks: [
      BOOT_DISK,
      ...(vm.scratchDisks ?? []).map((disk) => ({ ...disk, type: 'SCRATCH', autoDelete: true })),
    ],
    networkInterfaces: interfaces.map((nic) => ({ ...nic, network: 'global/networks/default' })),
    scheduling,
  };
}
