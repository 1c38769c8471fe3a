import { readInstance, readNodeGroup, schedulingOf } from '../../policy/gce/api';
import { asRequested, type GceMachine } from '../../policy/gce/machine';
import type { GcePolicy } from '../../policy/gce/policy';
import { joinGceVmId, lastSegment, splitGceVmId } from '../../policy/gce/vm-id';
import { pick } from '../../policy/records';
import { isSelected, type Selector, type Vm, type VmClient } from '../client';
import { CloudError, interpret, unless } from '../errors';
import { policyWriter, type Reading } from '../policy-writer';
import { PAGE_SIZE, type GceApi } from './api';
import {
  AGGREGATED_PAGE,
  INSTANCE,
  INSTANCE_FIELDS,
  NODE_GROUP,
  type Instance,
  type NodeGroupReply,
} from './replies';

export type GceVm = Vm<GceMachine, GcePolicy>;

const STOPPED = ['TERMINATED', 'STOPPED'];
const PLAIN_WORD = /^[-\w]+$/;

/** Only plain words go to the cloud's filter language. `isSelected` has the last say on all labels. */
function labelFilter(labels: Selector['labels'] = {}): string | undefined {
  const plain = Object.entries(labels).filter((pair) => pair.every((word) => PLAIN_WORD.test(word)));
  return plain.map(([key, value]) => `(labels.${key} = "${value}")`).join(' ') || undefined;
}

const listing = (project: string): string => `list the VMs of project ${project}`;

function toVm(project: string, instance: Instance): GceVm {
  const { name, status, labels = {} } = instance;
  const zone = lastSegment(instance.zone);
  const creator = instance.metadata?.items?.find(({ key }) => key === 'created-by')?.value;
  const upcoming = instance.resourceStatus?.upcomingMaintenance;
  const id = joinGceVmId({ project, zone, name });
  const { machine, policy } = interpret(id, () => readInstance(instance));
  return {
    id,
    uid: instance.id,
    name,
    zone,
    scope: project,
    status,
    stopped: STOPPED.includes(status),
    labels,
    machine: asRequested(machine),
    policy,
    managedBy: creator?.includes('/instanceGroupManagers/') ? lastSegment(creator) : undefined,
    preferences: pick(instance.scheduling ?? {}, ['maintenanceInterval', 'maintenanceFreezeDurationHours']),
    upcoming: upcoming && {
      status: upcoming.maintenanceStatus ?? 'PENDING',
      startTime: upcoming.windowStartTime,
      latestStartTime: upcoming.latestWindowStartTime,
      canReschedule: upcoming.canReschedule ?? false,
    },
  };
}

export class GceClient implements VmClient<GceMachine, GcePolicy> {
  private readonly nodeGroups = new Map<string, Promise<NodeGroupReply | undefined>>();

  constructor(readonly api: GceApi) {}

  // Whether setScheduling merges or replaces is undocumented. The whole object, with null to clear, is right either way.
  readonly setPolicy = policyWriter<GceMachine, GcePolicy>({
    writesAtOnce: 32,
    read: (id) => this.read(id),
    write: ({ vm, bystanders }, change) => {
      const { hostErrorTimeout, ...always } = vm.policy;
      const held = hostErrorTimeout === 'default' ? always : vm.policy;
      return this.api.act(vm.id, 'setScheduling', {
        body: { ...bystanders, ...schedulingOf({ ...held, ...change }) },
      });
    },
  });

  async get(id: string): Promise<GceVm | undefined> {
    return (await this.read(id))?.vm;
  }

  list(selector: Selector, onPage?: (count: number) => void): Promise<GceVm[]> {
    return this.search(selector, labelFilter(selector.labels), onPage);
  }

  /** A name is unique only within its zone. */
  findAllByName(project: string, name: string): Promise<GceVm[]> {
    return this.search({ scope: project }, `name = ${JSON.stringify(name)}`);
  }

  async *neighbours(project: string): AsyncGenerator<GceVm[]> {
    for await (const { vms } of this.pages(project))
      yield await Promise.all(vms.map((vm) => this.withNodeGroup(vm)));
  }

  private async search(
    selector: Selector,
    filter?: string,
    onPage?: (count: number) => void,
  ): Promise<GceVm[]> {
    const selected: GceVm[] = [];
    for await (const { vms, unreachable } of this.pages(selector.scope, filter)) {
      const missing = unreachable.filter(
        (place) => selector.zones?.some((zone) => `${zone}-`.startsWith(`${place}-`)) ?? true,
      );
      if (missing.length > 0) {
        const message = `Could not ${listing(selector.scope)}: ${missing.join(', ')} cannot be reached, so the listing would lack its VMs. Try again later, or select other zones.`;
        throw new CloudError('unreachable', message);
      }
      selected.push(...vms.filter((vm) => isSelected(vm, selector)));
      onPage?.(selected.length);
    }
    return Promise.all(selected.map((vm) => this.withNodeGroup(vm)));
  }

  /** The VMs of all zones, with the zones and regions that did not answer. */
  private async *pages(
    project: string,
    filter?: string,
  ): AsyncGenerator<{ vms: GceVm[]; unreachable: string[] }> {
    const request = {
      purpose: listing(project),
      permission: 'compute.instances.list',
      path: `/projects/${project}/aggregated/instances`,
      query: {
        maxResults: PAGE_SIZE,
        returnPartialSuccess: 'true',
        filter,
        fields: `items/*/instances(${INSTANCE_FIELDS}),items/*/warning/code,unreachables,nextPageToken`,
      },
      reply: AGGREGATED_PAGE,
    };
    for await (const page of this.api.pages(request)) {
      const zones = Object.entries(page.items ?? {});
      const warned = zones.filter(([, { warning }]) => warning?.code === 'UNREACHABLE').map(([zone]) => zone);
      yield {
        vms: zones.flatMap(([, zone]) => zone.instances ?? []).map((instance) => toVm(project, instance)),
        unreachable: [...new Set([...(page.unreachables ?? []), ...warned].map(lastSegment))],
      };
    }
  }

  private async read(id: string): Promise<Reading<GceMachine, GcePolicy> | undefined> {
    const request = {
      purpose: `read VM ${id}`,
      permission: 'compute.instances.get',
      path: `/${id}`,
      reply: INSTANCE,
    };
    const instance = await unless(['not-found'], this.api.call(request));
    if (!instance) return undefined;
    const vm = await this.withNodeGroup(toVm(splitGceVmId(id).project, instance));
    const ours = schedulingOf(vm.policy);
    return {
      vm,
      bystanders: Object.fromEntries(
        Object.entries(instance.scheduling ?? {}).filter(([name]) => !(name in ours)),
      ),
    };
  }

  /** A group that the account may not see, such as one shared from another project, is left for the cloud to enforce. */
  private async withNodeGroup(vm: GceVm): Promise<GceVm> {
    const name = vm.machine.nodeGroupName;
    if (name === undefined) return vm;
    const path = `/projects/${vm.scope}/zones/${vm.zone}/nodeGroups/${encodeURIComponent(name)}`;
    if (!this.nodeGroups.has(path)) {
      const request = {
        purpose: `read node group ${name}`,
        permission: 'compute.nodeGroups.get',
        path,
        reply: NODE_GROUP,
      };
      const group = unless(['denied', 'not-found'], this.api.call(request));
      this.nodeGroups.set(path, group);
      // Those who wait get the failure, and the next read asks again.
      group.catch(() => this.nodeGroups.delete(path));
    }
    const group = await this.nodeGroups.get(path);
    if (!group) return vm;
    const preferences = {
      ...vm.preferences,
      nodeGroup: name,
      ...pick(group, ['maintenancePolicy', 'maintenanceInterval']),
      ...(group.maintenanceWindow && { maintenanceWindow: group.maintenanceWindow.startTime }),
    };
    return { ...vm, machine: { ...vm.machine, nodeGroup: readNodeGroup(group) }, preferences };
  }
}
