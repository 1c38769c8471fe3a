import type { UpcomingMaintenance, Vm } from './client';

/** Something that its host, or the cloud on its host's account, did to a VM. */
export interface HostEvent {
  id: string;
  /** RFC 3339. */
  time: string;
  /** In words that both clouds share, or in the cloud's own for an event that hostward does not know. */
  kind: string;
  /** Compute Engine's type of the operation, by which its own tools find it. */
  operationType?: string;
  message: string;
}

/** One cloud's maintenance of its hosts. Every method throws `CloudError`. */
export interface MaintenanceClient<Machine, Policy> {
  /** What `events` cannot show on this cloud. */
  readonly blindSpot: string;
  /** Whether `events` tells of migrations and restarts. If not, only the VM's status does. */
  readonly reportsMoves: boolean;
  /** Whether announced maintenance can be moved to a chosen time, and not only started now. */
  readonly takesTime: boolean;

  /** In no particular order. */
  events(vm: Vm<Machine, Policy>): Promise<HostEvent[]>;
  /** By id, for those of these VMs, all of one project or folder, that have some. */
  upcoming(vms: readonly Vm<Machine, Policy>[]): Promise<Map<string, UpcomingMaintenance>>;
  /** Has announced maintenance start now, or at a time in RFC 3339. */
  start(vm: Vm<Machine, Policy>, upcoming: UpcomingMaintenance, at?: string): Promise<void>;
  /** Why the cloud would refuse `simulate`, to follow the VM's name. */
  whyNoSimulation(vm: Vm<Machine, Policy>): string | undefined;
  /** Really disrupts the VM. The cloud's operation may last as long as the event. */
  simulate(vm: Vm<Machine, Policy>, deadlineMinutes: number): Promise<void>;
}
