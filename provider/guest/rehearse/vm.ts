import type { Answer } from '../../policy/advisor';
import type { GceMachine } from '../../policy/gce/machine';
import type { CloudName } from '../../policy/model';
import type { Values } from '../../policy/records';
import type { YandexMachine } from '../../policy/yandex/machine';

/** No rule or outcome depends on which card it is. */
const ANY_CARD = 'nvidia-tesla-t4';

function gceVm({ machineType, gpus, localSsds = 0, minCpuPlatform, confidentialType }: GceMachine): Values {
  return {
    machineType,
    minCpuPlatform,
    guestAccelerators: gpus ? [{ type: ANY_CARD, count: gpus }] : [],
    // What happens to a program does not depend on how many there are.
    scratchDisks: localSsds > 0 ? [{}] : [],
    confidentialInstanceConfig: confidentialType && { confidentialInstanceType: confidentialType },
  };
}

const yandexVm = ({ platformId, gpus }: YandexMachine): Values => ({ platformId, resources: { gpus } });

/** The entry of a fleet that gives the simulator this machine and policy. */
export function fleetEntryOf(cloud: CloudName, { machine, settings }: Answer): Values {
  const vm = cloud === 'gce' ? gceVm(machine as GceMachine) : yandexVm(machine as YandexMachine);
  return { name: 'rehearsal', ...vm, ...settings };
}
