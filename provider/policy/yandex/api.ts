/** The policy and the machine as Yandex Cloud's REST API holds them. The client and the simulator share this. */
import type { Values } from '../records';
import { conform } from '../schema/conform';
import { DECLARED_YANDEX_VM, readDeclaredYandexVm, type DeclaredYandexVm } from './declared';
import type { YandexMachine } from './machine';
import { NO_POLICY, UNSPECIFIED, type YandexPolicy } from './policy';

/** The members of an Instance that bear on maintenance. Proto3 JSON omits those at their default. */
export interface ApiInstance {
  id?: string;
  platformId: string;
  resources?: { gpus?: string | number };
  schedulingPolicy?: { preemptible?: boolean };
  placementPolicy?: { hostAffinityRules?: { key?: string; op?: string }[] };
  localDisks?: { size?: string | number }[];
  maintenancePolicy?: string;
  maintenanceGracePeriod?: string;
}

/** The instance as its resource would declare it. Throws `InvalidValue`. */
function declareInstance(instance: ApiInstance): DeclaredYandexVm {
  return conform(DECLARED_YANDEX_VM, {
    ...instance,
    resources: { gpus: instance.resources?.gpus ?? 0 },
    schedulingPolicy: { preemptible: instance.schedulingPolicy?.preemptible ?? false },
    localDisks: (instance.localDisks ?? []).map((disk) => ({ sizeBytes: disk.size })),
  }) as DeclaredYandexVm;
}

/** Throws `InvalidValue`. */
export function readInstance(instance: ApiInstance): { machine: YandexMachine; policy: YandexPolicy } {
  const { machine, policy } = readDeclaredYandexVm(declareInstance(instance));
  return { machine: machine as YandexMachine, policy: { ...NO_POLICY, ...policy } as YandexPolicy };
}

/** The members of a request that set these fields. A cleared field is absent: the API refuses a grace of zero. */
export function requestFieldsOf({
  maintenancePolicy,
  maintenanceGracePeriod,
}: Partial<YandexPolicy>): Values {
  return {
    ...(maintenancePolicy && maintenancePolicy !== UNSPECIFIED && { maintenancePolicy }),
    ...(!!maintenanceGracePeriod && { maintenanceGracePeriod: `${maintenanceGracePeriod}s` }),
  };
}
