import { formatDuration } from '../../policy/duration';
import { GCE_ADVISOR, type GceMachineOptions } from '../../policy/gce/advisor';
import { gceCreateBody, type NewGceVm } from '../../policy/gce/create';
import { parseMachineType, type DeclaredGceVm } from '../../policy/gce/declared';
import { isSpot, type GceMachine } from '../../policy/gce/machine';
import type { GcePolicy } from '../../policy/gce/policy';
import { joinGceVmId } from '../../policy/gce/vm-id';
import { mapValues, type Values } from '../../policy/records';
import { required, STRING } from '../../policy/schema/shape';
import { containsUnknown, readEach, type Readers } from '../../policy/unknown';
import { MODELS } from '../model';
import { SCOPES, vmName, zoneName } from '../places';
import type { InstanceDriver } from './driver';

type Arguments = GceMachineOptions & { zone: string; policy: GcePolicy };

const GPU_TYPE = 'nvidia-tesla-t4';
const RESHAPABLE = ['machineType', 'gpus'];
const DEFAULTS: Values = { gpus: 0, localSsds: 0, spot: false };

/** The machine that some of the options make, so that the others may be unknown. */
const machineWith = (options: Partial<GceMachineOptions>): GceMachine =>
  GCE_ADVISOR.machineOf({ machineType: 'any', ...options });

const DECLARED: Readers<Arguments, Omit<DeclaredGceVm, 'instanceId' | 'networkInterfaces'>> = {
  machineType: ({ machineType }) => parseMachineType(machineType),
  zone: ({ zone }) => zoneName(zone),
  minCpuPlatform: ({ minCpuPlatform }) => minCpuPlatform,
  guestAccelerators: ({ gpus }) => (gpus ? [{ type: GPU_TYPE, count: gpus }] : []),
  scratchDisks: ({ localSsds = 0 }) => Array.from({ length: localSsds }, () => ({ interface: 'NVME' })),
  confidentialInstanceConfig: ({ confidentialType }) =>
    confidentialType === undefined
      ? undefined
      : { confidentialInstanceType: machineWith({ confidentialType }).confidentialType },
  scheduling({ spot, localSsdRecoveryTimeout, policy }) {
    const machine = machineWith({ spot, localSsdRecoveryTimeout });
    const { scheduling } = GCE_ADVISOR.settingsOf(machine, policy) as Required<DeclaredGceVm>;
    return mapValues(scheduling, (value) => value);
  },
};

const idOf = (config: Values): string =>
  joinGceVmId({
    project: SCOPES.gce.parse(config.project),
    zone: zoneName(config.zone),
    name: vmName(config.name),
  });

const bodyOf = ({ name, labels }: Values, declared: Values): Values =>
  gceCreateBody({ ...declared, name: vmName(name), labels } as NewGceVm);

export const GCE_INSTANCES: InstanceDriver = {
  model: MODELS.gce,
  zone: {
    name: 'zone',
    attribute: required(STRING, 'The zone, such as `us-central1-a`.', { meaning: zoneName }),
  },
  options: mapValues(GCE_ADVISOR.machineAttributes, (attribute, name) => ({
    ...attribute,
    replaces: !RESHAPABLE.includes(name),
    default: DEFAULTS[name],
  })),
  uidMember: 'instanceId',

  declare: (config, policy) => readEach({ ...config, policy } as unknown as Arguments, DECLARED),

  optionsOf(vm) {
    const machine = vm.machine as unknown as GceMachine;
    const { machineType, gpus, localSsds, confidentialType, minCpuPlatform } = machine;
    const seconds = machine.localSsdRecoverySeconds;
    const localSsdRecoveryTimeout = seconds === undefined ? undefined : formatDuration(seconds);
    return {
      machineType,
      gpus,
      localSsds,
      localSsdRecoveryTimeout,
      confidentialType,
      minCpuPlatform,
      spot: isSpot(machine),
    };
  },

  idOf: (config) => (containsUnknown([config.project, config.zone, config.name]) ? undefined : idOf(config)),

  async create({ gce }, config, declared) {
    const id = idOf(config);
    await gce.api.operate({
      purpose: `create VM ${id}`,
      permission: 'compute.instances.create',
      path: `/${id.slice(0, id.lastIndexOf('/'))}`,
      body: bodyOf(config, declared),
    });
    return id;
  },

  power: ({ gce }, id, action) =>
    gce.api.act(id, action, action === 'stop' ? { query: { discardLocalSsd: 'true' } } : {}),

  async reshape({ gce }, id, config, declared) {
    const { machineType, guestAccelerators } = bodyOf(config, declared);
    // The cards come off first, since the new type may not take them.
    await gce.api.act(id, 'setMachineResources', { body: { guestAccelerators: [] } });
    await gce.api.act(id, 'setMachineType', { body: { machineType } });
    if (config.gpus) await gce.api.act(id, 'setMachineResources', { body: { guestAccelerators } });
  },

  relabel: ({ gce }, id, labels) => gce.api.act(id, 'setLabels', { body: { labels } }),

  remove: ({ gce }, id) =>
    gce.api.operate({
      purpose: `delete VM ${id}`,
      permission: 'compute.instances.delete',
      method: 'DELETE',
      path: `/${id}`,
    }),
};
