import type { Backend } from '../backend';
import type { Vm, VmClient } from '../cloud/client';
import { gceMaintenance } from '../cloud/gce/maintenance';
import type { MaintenanceClient } from '../cloud/maintenance';
import { yandexMaintenance } from '../cloud/yandex/maintenance';
import type { CloudName } from '../policy/model';
import type { Values } from '../policy/records';
import { MODELS, type Model } from '../resources/model';

export type AnyVm = Vm<Values, Values>;

/** Either cloud, real or simulated. The commands never look inside a machine or a policy. */
export interface Cloud {
  model: Model;
  vms: VmClient<Values, Values>;
  maintenance: MaintenanceClient<Values, Values>;
}

export function cloudOf(backend: Backend, name: CloudName): Cloud {
  const maintenance =
    name === 'gce' ? gceMaintenance(backend.gce.api) : yandexMaintenance(backend.yandex.api);
  return { model: MODELS[name], vms: backend[name], maintenance } as unknown as Cloud;
}

/** A VM, with the cloud that it is in. */
export interface Target {
  cloud: Cloud;
  vm: AnyVm;
}

export const nameOf = ({ name, id }: Pick<AnyVm, 'name' | 'id'>): string => name || id;
