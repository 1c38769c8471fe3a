import { declareInstance, readInstance, requestFieldsOf } from '../../policy/yandex/api';
import type { YandexMachine } from '../../policy/yandex/machine';
import type { YandexPolicy } from '../../policy/yandex/policy';
import { isSelected, type Selector, type Vm, type VmClient } from '../client';
import { unless } from '../errors';
import { pages } from '../paging';
import { policyWriter, type Reading } from '../policy-writer';
import { instancePath, VIEWER, type YandexApi } from './api';
import { INSTANCE, INSTANCE_PAGE, type Instance } from './replies';

export type YandexVm = Vm<YandexMachine, YandexPolicy>;

const PAGE_SIZE = '1000';
const OPERATIONS_PER_FOLDER = 15;

function toVm(instance: Instance): YandexVm {
  const { id, name = '', status, labels = {} } = instance;
  return {
    id,
    uid: id,
    name,
    zone: instance.zoneId,
    home: instance.folderId,
    status,
    stopped: status === 'STOPPED',
    labels,
    ...readInstance(instance),
    declared: declareInstance(instance),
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

  /** The cloud has no filter on labels, so the whole folder is read. */
  async list(selector: Selector): Promise<YandexVm[]> {
    const vms: YandexVm[] = [];
    for await (const page of this.neighbours(selector.scope))
      vms.push(...page.filter((vm) => isSelected(vm, selector)));
    return vms;
  }

  async findByName(folderId: string, name: string): Promise<YandexVm | undefined> {
    for await (const [vm] of this.neighbours(folderId, `name = ${JSON.stringify(name)}`)) if (vm) return vm;
    return undefined;
  }

  async *neighbours(folderId: string, filter?: string): AsyncGenerator<YandexVm[]> {
    const request = {
      purpose: `list the VMs of folder ${folderId}`,
      permission: VIEWER,
      path: '/compute/v1/instances',
    };
    const query = { folderId, filter, pageSize: PAGE_SIZE };
    for await (const page of pages((pageToken) =>
      this.api.call({ ...request, query: { ...query, pageToken }, reply: INSTANCE_PAGE }),
    )) {
      yield (page.instances ?? []).map(toVm);
    }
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
