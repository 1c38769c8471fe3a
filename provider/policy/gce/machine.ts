import { plural } from '../text';
import { attempt } from '../unknown';

export const NODE_GROUP_POLICIES = ['DEFAULT', 'RESTART_IN_PLACE', 'MIGRATE_WITHIN_NODE_GROUP'] as const;

export interface NodeGroup {
  /** One of `NODE_GROUP_POLICIES`. */
  maintenancePolicy?: string;
  size?: number;
  /** HH:MM in UTC. */
  windowStartTime?: string;
}

/** What decides a Compute Engine VM's legal policies and their effect. An absent member is the cloud's default. */
export interface GceMachine {
  /** The bare name, such as n2-standard-4. */
  machineType: string;
  zone?: string;
  /** Guest accelerators. */
  gpus?: number;
  gpuType?: string;
  /** Attached local SSDs. Some machine types bring their own. */
  localSsds?: number;
  localSsdRecoverySeconds?: number;
  preemptible?: boolean;
  provisioningModel?: string;
  instanceTerminationAction?: string;
  preemptionNoticeSeconds?: number;
  maxRunSeconds?: number;
  terminationTime?: string;
  gracefulShutdownSeconds?: number;
  confidentialType?: string;
  minCpuPlatform?: string;
  /** Has an IRDMA or MRDMA network interface. */
  rdma?: boolean;
  soleTenant?: boolean;
  nodeGroupName?: string;
  nodeGroup?: NodeGroup;
}

export function isSpot(machine: GceMachine): boolean {
  if (attempt(() => machine.provisioningModel) === 'SPOT') return true;
  // The cloud refuses SPOT beside an explicit false, so a false need not wait for the model to be known.
  return machine.preemptible ?? machine.provisioningModel === 'SPOT';
}

/** For a VM that exists. A legacy preemptible one may read back as STANDARD, though no request may say that. */
export function asRequested<Machine extends object>(machine: Machine): Machine {
  const { preemptible, provisioningModel } = machine as GceMachine;
  return preemptible === true && provisioningModel === 'STANDARD'
    ? { ...machine, provisioningModel: undefined }
    : machine;
}

export const hasTimeLimit = (machine: GceMachine): boolean =>
  machine.maxRunSeconds !== undefined || machine.terminationTime !== undefined;

/** The machine type for a message, which must not wait for it to be known. */
export function nameOf(machine: GceMachine): string {
  const name = attempt(() => machine.machineType);
  return typeof name === 'string' ? name : 'This VM';
}

export function describeMachine(machine: GceMachine): string {
  const gpus = attempt(() => machine.gpus);
  const spot = attempt(() => isSpot(machine)) === true ? 'Spot ' : '';
  return `${spot}${nameOf(machine)}${typeof gpus === 'number' && gpus > 0 ? ` with ${plural(gpus, 'GPU')}` : ''}`;
}
