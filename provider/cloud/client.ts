import type { Values } from '../policy/records';

/** Maintenance that the cloud has announced. Times are in RFC 3339. */
export interface UpcomingMaintenance {
  /** Yandex Cloud's id for it. */
  taskId?: string;
  status: string;
  startTime?: string;
  latestStartTime?: string;
  canReschedule: boolean;
}

/** A VM as one read showed it. */
export interface Vm<Machine, Policy> {
  /** What a policy's `instance` names. */
  id: string;
  /** Differs between two VMs that had one name in turn. */
  uid: string;
  name: string;
  zone: string;
  /** Its project or folder. */
  scope: string;
  /** In the cloud's own words. */
  status: string;
  stopped: boolean;
  labels: Record<string, string>;
  machine: Machine;
  policy: Policy;
  /** The instance group whose template decides this VM's settings. On Yandex Cloud only `list` can tell. */
  managedBy?: string;
  /** Where the VM itself tells of it. `MaintenanceClient.upcoming` knows for either cloud. */
  upcoming?: UpcomingMaintenance;
  /** What the VM and its node group have chosen about when and how maintenance comes. */
  preferences?: Values;
}

export interface Selector {
  /** A Compute Engine project, or a Yandex Cloud folder. */
  scope: string;
  zones?: readonly string[];
  /** A VM must carry them all. */
  labels?: Readonly<Record<string, string>>;
}

export interface Written<Machine, Policy> {
  /** As it was read back, or as it was found if nothing had to change. */
  vm: Vm<Machine, Policy>;
  sent: boolean;
}

/** One cloud's VMs, as far as their policies go. Every method throws `CloudError`. */
export interface VmClient<Machine, Policy> {
  /** Resolves to nothing if there is no such VM. */
  get(id: string): Promise<Vm<Machine, Policy> | undefined>;
  /** Every VM that is selected, or an error: never a part of them. After each page, `onPage` gets their count so far. */
  list(selector: Selector, onPage?: (count: number) => void): Promise<Vm<Machine, Policy>[]>;
  /** Page by page, the VMs that one listing gives together. */
  neighbours(scope: string): AsyncIterator<Vm<Machine, Policy>[]>;
  /**
   * Reads the VM afresh, asks `decide` which fields it should have, writes those that differ, waits, and
   * reads it back. Resolves to nothing if there is no such VM.
   */
  setPolicy(
    id: string,
    decide: (vm: Vm<Machine, Policy>) => Partial<Policy>,
  ): Promise<Written<Machine, Policy> | undefined>;
}

export function isSelected(
  vm: Pick<Vm<unknown, unknown>, 'zone' | 'labels'>,
  { zones, labels = {} }: Selector,
): boolean {
  return (
    (zones?.includes(vm.zone) ?? true) &&
    Object.entries(labels).every(([key, value]) => vm.labels[key] === value)
  );
}
