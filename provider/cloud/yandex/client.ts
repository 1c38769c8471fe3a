import { readInstance, requestFieldsOf } from '../../policy/yandex/api';
import type { YandexMachine } from '../../policy/yandex/machine';
import type { YandexPolicy } from '../../policy/yandex/policy';
import { instancePath } from '../../policy/yandex/vm-id';
import { isSelected, type Selector, type Vm, type VmClient } from '../client';
import { interpret, unless } from '../errors';
import { policyWriter, type Reading } from '../policy-writer';
import { PAGE_SIZE, VIEWER, type YandexApi } from './api';
import { listGroups, withGroups } from './groups';
import { INSTANCE, INSTANCE_PAGE, type Instance } from './replies';

export type YandexVm = Vm<YandexMachine, YandexPolicy>;

const OPERATIONS_PER_FOLDER = 15;

function toVm(instance: Instance): YandexVm {
  const { id, name = '', status, labels = {} } = instance;
  return {
    id,
    uid: id,
    name,
    zone: instance.zoneId,
    scope: instance.folderId,
    status,
    stopped: status === 'STOPPED',
    labels,
    ...interpret(id, () => readInstance(instance)),
  };
}

export class YandexClient implements VmClient<YandexMachine, YandexPolicy> {
  constructor(readonly api: YandexApi) {}

  readonly setPolicy = policyWriter<YandexMachine, YandexPolicy>({
    writesAtOnce: OPERATIONS_PER_FOLDER,
    read: (id) => this.read(id),
    write: async ({ vm }, change) => {
      const [first, ...rest] = Object.keys(change);
      if (first !== undefined) await this.api.update(vm.id, [first, ...rest], requestFieldsOf(change));
    },
  });

  async get(id: string): Promise<YandexVm | undefined> {
    return (await this.read(id))?.vm;
  }

  async list(selector: Selector, onPage?: (count: number) => void): Promise<YandexVm[]> {
    const [vms, groups] = await Promise.all([
      this.select(selector, onPage),
      listGroups(this.api, selector.scope),
    ]);
    return withGroups(this.api, vms, groups);
  }

  async findByName(folderId: string, name: string): Promise<YandexVm | undefined> {
    for await (const [vm] of this.neighbours(folderId, `name = ${JSON.stringify(name)}`)) if (vm) return vm;
    return undefined;
  }

  async *neighbours(folderId: string, filter?: string): AsyncGenerator<YandexVm[]> {
    const listing = this.api.pages({
      purpose: `list the VMs of folder ${folderId}`,
      permission: VIEWER,
      path: '/compute/v1/instances',
      query: { folderId, filter, pageSize: PAGE_SIZE },
      reply: INSTANCE_PAGE,
    });
    for await (const page of listing) yield (page.instances ?? []).map(toVm);
  }

  /** The cloud has no filter on labels, so the whole folder is read. */
  private async select(selector: Selector, onPage?: (count: number) => void): Promise<YandexVm[]> {
    const vms: YandexVm[] = [];
    for await (const page of this.neighbours(selector.scope)) {
      vms.push(...page.filter((vm) => isSelected(vm, selector)));
      onPage?.(vms.length);
    }
    return vms;
  }

  private async read(id: string): Promise<Reading<YandexMachine, YandexPolicy> | undefined> {
    const request = { purpose: `read VM ${id}`, permission: VIEWER, path: instancePath(id), reply: INSTANCE };
    const instance = await unless(['not-found'], this.api.call(request));
    if (!instance) return undefined;
    const { name, description, labels, serviceAccountId, schedulingPolicy, placementPolicy } = instance;
    return {
      vm: toVm(instance),
      bystanders: { name, description, labels, serviceAccountId, schedulingPolicy, placementPolicy },
    };
  }
}
