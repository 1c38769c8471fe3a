import { HostwardError } from '../../provider/policy/errors';
import { readFields } from '../../provider/policy/field';
import { schedulingOf } from '../../provider/policy/gce/api';
import type { NewGceVm } from '../../provider/policy/gce/create';
import { GCE_FIELDS, type GcePolicy } from '../../provider/policy/gce/policy';
import type { Values } from '../../provider/policy/records';
import { either, quote } from '../../provider/policy/text';
import { requestFieldsOf } from '../../provider/policy/yandex/api';
import type { NewYandexVm } from '../../provider/policy/yandex/create';
import { YANDEX_FIELDS, type YandexPolicy } from '../../provider/policy/yandex/policy';
import type { Call, Reply } from '../../provider/simulator/api/call';
import { SimulatorControl, unwrap } from '../../provider/simulator/control/client';
import type { Faults, LoggedRequest } from '../../provider/simulator/control/contract';
import type { Listening } from '../../provider/simulator/loopback-server';
import {
  serveMetadata,
  type MetadataOptions,
  type MetadataService,
} from '../../provider/simulator/metadata/server';
import type { Simulator } from '../../provider/simulator/simulator';

interface GcePolicySpec {
  onHostMaintenance?: string;
  automaticRestart?: boolean;
  hostErrorTimeout?: number | string;
}

interface YandexPolicySpec {
  maintenancePolicy?: string;
  maintenanceGracePeriod?: number | string;
}

/** By default in the project `demo` and the zone `us-central1-a`, with a legal policy. */
export type GceVmSpec = Omit<NewGceVm, 'zone'> & GcePolicySpec & { project?: string; zone?: string };

/** By default in the folder `demo` and the zone `ru-central1-a`, with no policy. */
export type YandexVmSpec = Omit<NewYandexVm, 'folderId' | 'zoneId' | keyof YandexPolicySpec> &
  YandexPolicySpec & { platformId: string; folderId?: string; zoneId?: string };

export type VmSpec = GceVmSpec | YandexVmSpec;

/**
 * A simulator under a test's control. Its own methods act as someone else would: no fault or denial
 * stops them, and they stay out of the log. `send` and `fetch` are for the code under test.
 */
export class TestCloud extends SimulatorControl {
  private readonly services: Listening[] = [];

  constructor(
    private readonly backing: Simulator,
    private readonly directory: string | undefined,
    private readonly server: Listening | undefined,
  ) {
    super((call) => backing.sendFromOutside(call));
  }

  /** The origin of a served cloud. */
  get url(): string {
    if (this.server) return this.server.url;
    throw new HostwardError('This cloud is not served. Start it with { serve: true }.');
  }

  /** The `simulator` setting that names this cloud: its URL if it is served, else its directory. */
  get simulator(): string {
    return this.server?.url ?? this.directory ?? this.url;
  }

  readonly send = (call: Call): Promise<Reply> => this.backing.send(call);

  readonly fetch = (input: string | URL | Request, init?: RequestInit): Promise<Response> =>
    this.backing.fetch(new Request(input, init));

  /** Resolves to the VM's id. */
  async addVm(vm: VmSpec): Promise<string> {
    return String((await this.load({ vms: [vm] }))[0]);
  }

  /** An entry with a `count` stands for NAME-1, NAME-2 and so on. Resolves to the ids. */
  addVms(...vms: (VmSpec & { count?: number })[]): Promise<string[]> {
    return this.load({ vms });
  }

  /** Calls a cloud's REST API. Rejects with the cloud's message if it refuses. */
  // eslint-disable-next-line @typescript-eslint/require-await -- A refusal must reject, not throw.
  async api(method: string, path: string, body?: unknown): Promise<Values> {
    return unwrap(this.backing.sendFromOutside({ method, url: path, body: JSON.stringify(body) })) as Values;
  }

  /** The Instance, as its cloud's API serves it. */
  async read(vm: string): Promise<Values> {
    const { path, isGce } = await this.locate(vm);
    return this.api('GET', isGce ? path : `${path}?view=FULL`);
  }

  /** Sets policy fields, in any spelling that a policy takes. */
  async change(vm: string, fields: GcePolicySpec | YandexPolicySpec): Promise<void> {
    const { path, isGce } = await this.locate(vm);
    const names = Object.keys(isGce ? GCE_FIELDS : YANDEX_FIELDS);
    const given = Object.keys(fields);
    if (given.length === 0 || given.some((name) => !names.includes(name))) {
      throw new HostwardError(`Give ${either(names)} for this VM, not ${quote(fields)}.`);
    }
    if (isGce) {
      await this.api(
        'POST',
        `${path}/setScheduling`,
        schedulingOf(readFields(GCE_FIELDS, { ...fields }) as Partial<GcePolicy>),
      );
    } else {
      const policy = readFields(YANDEX_FIELDS, { ...fields }) as Partial<YandexPolicy>;
      await this.api('PATCH', path, {
        ...requestFieldsOf(policy),
        updateMask: Object.keys(policy).join(','),
      });
    }
  }

  async setLabels(vm: string, labels: Record<string, string>): Promise<void> {
    const { path, isGce } = await this.locate(vm);
    if (isGce) await this.api('POST', `${path}/setLabels`, { labels });
    else await this.api('PATCH', path, { labels, updateMask: 'labels' });
  }

  async start(vm: string): Promise<void> {
    const { path, isGce } = await this.locate(vm);
    await this.api('POST', isGce ? `${path}/start` : `${path}:start`);
  }

  async stop(vm: string): Promise<void> {
    const { path, isGce } = await this.locate(vm);
    await this.api('POST', isGce ? `${path}/stop?discardLocalSsd=true` : `${path}:stop`);
  }

  async delete(vm: string): Promise<void> {
    await this.api('DELETE', (await this.locate(vm)).path);
  }

  /** Serves the VM's own metadata service on loopback, until it or the cloud is closed. */
  async metadata(vm: string, options?: MetadataOptions): Promise<MetadataService> {
    const service = await serveMetadata(this, vm, options);
    this.services.push(service);
    return service;
  }

  /** The logged requests that asked for a change. */
  async writes(): Promise<LoggedRequest[]> {
    return (await this.requests()).filter(({ writes }) => writes);
  }

  /** Answers 403 for these permissions from now on: by name, or `writes`, or `*`. With none, allows all again. */
  async deny(...permissions: string[]): Promise<void> {
    await this.configure({ denied: permissions });
  }

  /** Replaces the faults in force. With none, heals the cloud. */
  async setFaults(faults: Faults = {}): Promise<void> {
    await this.configure({ faults });
  }

  async close(): Promise<void> {
    for (const service of [...this.services, this.server]) await service?.close();
    await this.backing.close();
  }

  private async locate(vm: string): Promise<{ path: string; isGce: boolean }> {
    const { cloud, id } = await this.vm(vm);
    return { path: `/compute/v1/${cloud === 'gce' ? id : `instances/${id}`}`, isGce: cloud === 'gce' };
  }
}
