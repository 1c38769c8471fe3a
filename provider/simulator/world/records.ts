/** What a store holds. A change that today's stores could not be read under needs a new `FORMAT`. */
import type { ApiInstance as GceInstance, ApiNodeGroup } from '../../policy/gce/api';
import type { GceMachine } from '../../policy/gce/machine';
import type { GcePolicy } from '../../policy/gce/policy';
import type { CloudName } from '../../policy/model';
import type { EventOutcome } from '../../policy/outcome';
import type { Values } from '../../policy/records';
import type { ApiInstance as YandexInstance } from '../../policy/yandex/api';
import type { YandexMachine } from '../../policy/yandex/machine';
import type { YandexPolicy } from '../../policy/yandex/policy';
import type { Call } from '../api/call';
import type { Faults, Phase, TimelineEntry } from '../control/contract';

export const FORMAT = 1;

/** Times are milliseconds of the virtual clock. */
export interface WorldState {
  format: number;
  seed: number;
  now: number;
  /** Grows with every change to a VM or a zone. */
  revision: number;
  /** Grows with every write of any kind. */
  version: number;
  zonesDown: string[];
  faults: Faults;
  /** Permissions that callers lack. */
  denied: string[];
  logsRequests: boolean;
}

export type Cause = 'maintenance' | 'hostError';

/** What the clock does next to a VM in a host event. */
export interface Next {
  step: 'move' | 'arrive' | 'halt' | 'fail' | 'recover' | 'boot' | 'wipe';
  at: number;
  cause: Cause;
  /** What the policy promised when the VM began to go down. Later changes to it come too late. */
  fate?: Pick<EventOutcome, 'action' | 'localSsd' | 'localSsdRecoverySeconds'>;
  /** Whether its local SSD data is recovered in time. */
  recovered?: boolean;
  staysOnHost?: boolean;
}

export interface Upcoming {
  /** When the cloud is going to tell of it. */
  announceAt?: number;
  /** Until then, only the simulator knows. */
  announced?: boolean;
  startAt: number;
  latestStartAt: number;
  started?: boolean;
  /** Its Yandex Cloud task. */
  taskId?: string;
}

/** All of a VM that a host event needs. It is apart from the bulky Instance, which an event never touches. */
interface VmOf<Cloud extends CloudName, Machine, Policy> {
  cloud: Cloud;
  /** What a policy's `instance` names. */
  id: string;
  uid: string;
  name: string;
  /** The project or the folder. */
  scope: string;
  zone: string;
  /** These two are read from its Instance whenever that changes. */
  machine: Machine;
  policy: Policy;
  host: string;
  phase: Phase;
  /** How many entries its timeline has. */
  entries: number;
  /** The host event in progress. */
  next?: Next;
  upcoming?: Upcoming;
  /** The value of `maintenance-event`, unless that is NONE. */
  notice?: string;
  /** `maintenance-event` was read since the last event. */
  watching?: boolean;
  preempted?: boolean;
  /** Its key in the queue, while the clock has something for it. */
  queued?: string;
}

export type GceVm = VmOf<'gce', GceMachine, GcePolicy>;
export type YandexVm = VmOf<'yandex', YandexMachine, YandexPolicy>;
export type Vm = GceVm | YandexVm;

/** An Instance as the cloud serves it, less what follows from its VM. */
interface Resource<Instance> {
  instance: Instance & Values & { labels?: Record<string, string> };
}

export interface GceResource extends Resource<GceInstance & { scheduling: Values }> {
  /** Its persistent disks, by name. */
  disks: Record<string, { sourceImage?: string; sizeGb: string; type: string }>;
}

export type YandexResource = Resource<YandexInstance>;

export type WholeGceVm = GceVm & GceResource;
export type WholeYandexVm = YandexVm & YandexResource;
export type WholeVm = WholeGceVm | WholeYandexVm;

export type StoredEntry = Omit<TimelineEntry, 'time'> & { at: number };

export interface Operation {
  cloud: CloudName;
  id: string;
  /** The method's name, or a system event's type. */
  type: string;
  /** The resource's path below the API's root on Compute Engine, and its id on Yandex Cloud. */
  target: string;
  targetId: string;
  at: number;
  /** What a system event says of itself. */
  message?: string;
  error?: string;
  /** Yandex Cloud's answer once it is done. */
  response?: Values;
  /** A slow operation's request, and the real time at which it takes effect. */
  pending?: { call: Call; dueAt: number };
}

export interface NodeGroup extends ApiNodeGroup {
  id: string;
  name: string;
  maintenanceInterval?: string;
}

/** A Yandex Cloud maintenance task. */
export interface Task {
  id: string;
  vmId: string;
  folderId: string;
  status: 'SCHEDULED' | 'RUNNING' | 'SUCCEEDED' | 'CANCELLED';
  createdAt: number;
  startAt: number;
  latestStartAt: number;
  startedAt?: number;
  endedAt?: number;
}
