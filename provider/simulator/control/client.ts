import { HostwardError } from '../../policy/errors';
import type { Call, Reply } from '../api/call';
import type {
  Advanced,
  Clock,
  Email,
  EventKind,
  Fired,
  GuestView,
  LoggedRequest,
  Settings,
  TimelineEntry,
  VmView,
} from './contract';

export type Send = (call: Call) => Reply | Promise<Reply>;

/** The JSON of a reply that succeeded. Throws the message of any other, whichever API it is from. */
export function unwrap(reply: Reply): unknown {
  let body: { message?: string; error?: { message?: string } } | null;
  try {
    body = JSON.parse(reply.body) as typeof body;
  } catch {
    body = null;
  }
  if (reply.status === 200 && body) return body;
  throw new HostwardError(
    body?.error?.message ??
      body?.message ??
      `The answer (status ${reply.status}) is not a simulator's. Check the URL.`,
  );
}

/** Drives a simulator, embedded or served. A VM is named by its id, or by its name where that is unique. */
export class SimulatorControl {
  constructor(private readonly transport: Send) {}

  /** Adds all of a fleet's VMs or none, and resolves to their ids. */
  async load(fleet: unknown): Promise<string[]> {
    return (await this.call<{ ids: string[] }>('POST', 'vms', fleet)).ids;
  }

  async vms(): Promise<VmView[]> {
    return (await this.call<{ vms: VmView[] }>('GET', 'vms')).vms;
  }

  vm(vm: string): Promise<VmView> {
    return this.call('GET', `vm?vm=${encodeURIComponent(vm)}`);
  }

  /** All that has happened to a VM, oldest first. */
  async timeline(vm: string): Promise<TimelineEntry[]> {
    return (await this.call<{ entries: TimelineEntry[] }>('GET', `timeline?vm=${encodeURIComponent(vm)}`))
      .entries;
  }

  /** Starts a host event. Rejects if the VM cannot have it now. */
  fire(vm: string, kind: EventKind): Promise<Fired> {
    return this.call('POST', 'events', { vm, kind });
  }

  /** Starts a host event on every VM that can have it. */
  fireAll(kind: EventKind): Promise<Fired> {
    return this.call('POST', 'events', { all: true, kind });
  }

  /** Moves the clock by seconds, or by a duration such as "1h". */
  advance(duration: number | string): Promise<Advanced> {
    return this.call('POST', 'advance', { duration });
  }

  clock(): Promise<Clock> {
    return this.call('GET', 'clock');
  }

  /** What a VM's metadata service would answer. To look is not to read `maintenance-event`. */
  guest(vm: string): Promise<GuestView> {
    return this.call('GET', `guest?vm=${encodeURIComponent(vm)}`);
  }

  /** Counts as a read of `maintenance-event`, without which Compute Engine migrates a VM with no notice. */
  async markWatching(vm: string): Promise<void> {
    await this.call('POST', `watching?vm=${encodeURIComponent(vm)}`);
  }

  /** The e-mails that Yandex Cloud has sent. */
  async outbox(): Promise<Email[]> {
    return (await this.call<{ emails: Email[] }>('GET', 'outbox')).emails;
  }

  /** Replaces the settings that it is given, for every process that uses the simulator. */
  configure(settings: Settings): Promise<Required<Settings>> {
    return this.call('PATCH', 'settings', settings);
  }

  /** The requests to the clouds' APIs, from any process, while `logsRequests` was on. */
  async requests(): Promise<LoggedRequest[]> {
    return (await this.call<{ requests: LoggedRequest[] }>('GET', 'requests')).requests;
  }

  async clearRequests(): Promise<void> {
    await this.call('DELETE', 'requests');
  }

  private async call<Result>(method: string, path: string, body?: unknown): Promise<Result> {
    return unwrap(
      await this.transport({ method, url: `/sim/${path}`, body: JSON.stringify(body) }),
    ) as Result;
  }
}
