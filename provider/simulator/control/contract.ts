/** The JSON of the control API under /sim/. Times are in RFC 3339, on the virtual clock. */
import type { Finding } from '../../policy/finding';
import type { CloudName } from '../../policy/model';
import type { Outcome } from '../../policy/outcome';

export const EVENT_KINDS = [
  'maintenance',
  'scheduled-maintenance',
  'background-update',
  'host-error',
  'unresponsive',
  'zonal-outage',
  'zone-restored',
  'guest-shutdown',
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];

/**
 * Where a VM stands, on either cloud. `down` comes back by itself and `stopped` does not; `wiped` is
 * stopped, with its local disks gone.
 */
export type Phase =
  'running' | 'notice' | 'migrating' | 'stopping' | 'unresponsive' | 'down' | 'stopped' | 'wiped' | 'deleted';

export type EntryKind =
  | 'created'
  | 'updated'
  | 'started'
  | 'stopped'
  | 'deleted'
  | 'scheduled'
  | 'announced'
  | 'rescheduled'
  | 'notice'
  | 'migrating'
  | 'migrated'
  | 'background-update'
  | 'power-off'
  | 'terminated'
  | 'preempted'
  | 'unresponsive'
  | 'host-error'
  | 'local-ssd-kept'
  | 'local-ssd-lost'
  | 'restarted'
  | 'zonal-outage'
  | 'guest-shutdown';

export interface TimelineEntry {
  time: string;
  kind: EntryKind;
  /** From this entry on. */
  phase: Phase;
  host: string;
  message: string;
}

export interface VmView {
  cloud: CloudName;
  id: string;
  uid: string;
  name: string;
  /** The project or the folder. */
  scope: string;
  zone: string;
  host: string;
  /** In a few words. */
  machine: string;
  labels: Record<string, string>;
  /** In the cloud's own words. */
  status: string;
  phase: Phase;
  /** In canonical spelling. */
  policy: Record<string, unknown>;
  outcome: Outcome;
  findings: Finding[];
  /** What `maintenance-event` reads. */
  maintenanceEvent: string;
  /** The start of maintenance that has been announced. */
  upcoming?: string;
  /** When the clock next does something to it. */
  nextChange?: string;
}

export interface Clock {
  now: string;
  /** Grows with every change to a VM or a zone, whichever process made it. */
  revision: number;
  seed: number;
  zonesDown: string[];
  /** When the clock next does something to any VM. */
  nextChange?: string;
}

/** What a command set off. */
interface Happenings {
  /** Up to 50 of the entries that it added to timelines, oldest first. */
  happened: (TimelineEntry & { name: string })[];
  /** How many more it added. */
  unlisted: number;
}

export type Advanced = Clock & Happenings;

export interface Hits {
  /** How many VMs the event reached. */
  hit: number;
  skipped: { id: string; name: string; reason: string }[];
}

export type Fired = Hits & Advanced;

/** What a VM's metadata service holds. A directory is an object, and `upcoming-maintenance` is JSON text. */
export interface MetadataTree {
  [name: string]: string | MetadataTree;
}

export interface GuestView {
  uid: string;
  phase: Phase;
  /** `maintenance-event` was read since the last event. */
  watching: boolean;
  /** Absent where the VM's options turn the service off. */
  metadata?: MetadataTree;
}

export interface Email {
  time: string;
  vm: string;
  subject: string;
  body: string;
}

export interface LoggedRequest {
  method: string;
  /** With its query. */
  path: string;
  body?: unknown;
  /** Whether it asked for a change. A wait for an operation is a POST, and does not. */
  writes: boolean;
  status: number;
}

/** A rate is the share of requests or operations, from 0 to 1. Times are real. */
export interface Faults {
  latencyMs?: number;
  rateLimitRate?: number;
  serverErrorRate?: number;
  /** Half of these requests are carried out before their connection drops. */
  dropRate?: number;
  /** How long an operation runs before it takes effect. */
  operationMs?: number;
  failedOperationRate?: number;
}

export interface Settings {
  faults?: Faults;
  /** Permissions, such as `compute.instances.setScheduling`, or `writes`, or `*`. */
  denied?: string[];
  logsRequests?: boolean;
}
