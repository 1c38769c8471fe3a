/** The policy and the machine as Compute Engine's REST API holds them. The client and the simulator share this. */
import type { Values } from '../records';
import { conform } from '../schema/conform';
import { DECLARED_GCE_VM, readDeclaredGceVm, type DeclaredGceVm } from './declared';
import { omittedPolicy } from './defaults';
import type { GceMachine, NodeGroup } from './machine';
import type { GcePolicy } from './policy';

/** The members of an Instance that bear on maintenance. */
export interface ApiInstance {
  id?: string;
  machineType: string;
  zone?: string;
  minCpuPlatform?: string;
  scheduling?: Values;
  guestAccelerators?: { acceleratorType?: string; acceleratorCount?: number }[];
  disks?: { type?: string; interface?: string }[];
  networkInterfaces?: { nicType?: string }[];
  confidentialInstanceConfig?: Values;
}

export interface ApiNodeGroup {
  maintenancePolicy?: string;
  size?: number;
  maintenanceWindow?: { startTime?: string };
}

/** The instance as its resource would declare it. Throws `InvalidValue`. */
function declareInstance(instance: ApiInstance): DeclaredGceVm {
  const { guestAccelerators = [], disks = [] } = instance;
  return conform(DECLARED_GCE_VM, {
    ...instance,
    instanceId: instance.id,
    guestAccelerators: guestAccelerators.map((card) => ({
      type: card.acceleratorType,
      count: card.acceleratorCount,
    })),
    scratchDisks: disks.filter((disk) => disk.type === 'SCRATCH'),
  }) as DeclaredGceVm;
}

export function readNodeGroup({ maintenancePolicy, size, maintenanceWindow }: ApiNodeGroup): NodeGroup {
  return { maintenancePolicy, size, windowStartTime: maintenanceWindow?.startTime };
}

/** Fields that the instance omits take the cloud's defaults. Throws `InvalidValue`. */
export function readInstance(instance: ApiInstance): { machine: GceMachine; policy: GcePolicy } {
  const declared = readDeclaredGceVm(declareInstance(instance));
  const machine = declared.machine as GceMachine;
  return { machine, policy: { ...omittedPolicy(machine), ...declared.policy } as GcePolicy };
}

/** The members of Scheduling that set these fields. Null clears one. */
export function schedulingOf({ hostErrorTimeout, ...sameName }: Partial<GcePolicy>): Values {
  if (hostErrorTimeout === undefined) return sameName;
  return { ...sameName, hostErrorTimeoutSeconds: hostErrorTimeout === 'default' ? null : hostErrorTimeout };
}
