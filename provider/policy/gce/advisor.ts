import { countOf, type Advisor } from '../advisor';
import { parseDuration } from '../duration';
import { choiceField } from '../field';
import { mapValues, pick, type Values } from '../records';
import {
  blockOf,
  BOOLEAN,
  computed,
  DURATION,
  NUMBER,
  objectOf,
  optional,
  required,
  STRING,
  type Attributes,
  type ValuesOf,
} from '../schema/shape';
import { parseMachineType, SCHEDULING } from './declared';
import { resolveGceIntent } from './intent';
import { isSpot, type GceMachine } from './machine';
import { GCE } from './model';
import type { GcePolicy } from './policy';
import { canSimulateMaintenance, canStartMaintenance } from './traits';

const CONFIDENTIAL_TYPE = choiceField(
  ['SEV', 'SEV_SNP', 'TDX'],
  'The kind of Confidential VM: `SEV`, `SEV_SNP` or `TDX`. Default: none.',
  { 'sev-snp': 'SEV_SNP' },
);

const MACHINE_ATTRIBUTES = {
  machineType: required(STRING, 'The machine type, by name or URL.', {
    meaning: (value) => parseMachineType(String(value)),
  }),
  gpus: optional(NUMBER, 'Attached GPUs, besides any that the machine type comes with. Default: 0.', {
    meaning: countOf,
  }),
  localSsds: optional(
    NUMBER,
    'Attached local SSDs, besides any that the machine type comes with. Default: 0.',
    {
      meaning: countOf,
    },
  ),
  localSsdRecoveryTimeout: optional(
    DURATION,
    'How long a restart waits for local SSD data: 0 to 168 whole hours. Default: unset, which is 1 hour on most machines.',
    { meaning: parseDuration },
  ),
  confidentialType: optional(STRING, CONFIDENTIAL_TYPE.description, { meaning: CONFIDENTIAL_TYPE.meaning }),
  minCpuPlatform: optional(STRING, 'The minimum CPU platform. SEV migrates on N2D with `AMD Milan`.'),
  spot: optional(
    BOOLEAN,
    'Whether the VM is Spot, which sets every field that goes with it. Default: false.',
  ),
};

const ALWAYS_RECOMMENDED = pick(SCHEDULING.attributes, [
  'onHostMaintenance',
  'automaticRestart',
  'preemptible',
  'provisioningModel',
]) as Attributes;
const SOMETIMES_RECOMMENDED = pick(SCHEDULING.attributes, [
  'instanceTerminationAction',
  'hostErrorTimeoutSeconds',
  'localSsdRecoveryTimeout',
]) as Attributes;

const SETTINGS = objectOf('RecommendedSettings', {
  scheduling: computed(
    blockOf('RecommendedScheduling', {
      ...mapValues(ALWAYS_RECOMMENDED, ({ shape, description }) => computed(shape, description)),
      ...mapValues(SOMETIMES_RECOMMENDED, ({ shape, description }) => optional(shape, description)),
    }),
    "The `scheduling` of Google's instance or template resource.",
  ),
});

export type GceMachineOptions = ValuesOf<typeof MACHINE_ATTRIBUTES>;

export type GceSettings = {
  scheduling: Pick<GcePolicy, 'onHostMaintenance' | 'automaticRestart'> & {
    preemptible: boolean;
    provisioningModel: 'STANDARD' | 'SPOT';
    instanceTerminationAction?: 'STOP';
    hostErrorTimeoutSeconds?: number;
    localSsdRecoveryTimeout?: { seconds: number };
  };
};

function machineOf(values: Values): GceMachine {
  const options = values as GceMachineOptions;
  const { confidentialType, localSsdRecoveryTimeout: timeout, spot = false } = options;
  return {
    machineType: parseMachineType(options.machineType),
    ...pick(options, ['gpus', 'localSsds', 'minCpuPlatform']),
    ...(confidentialType !== undefined && { confidentialType: CONFIDENTIAL_TYPE.meaning(confidentialType) }),
    ...(timeout !== undefined && { localSsdRecoverySeconds: parseDuration(timeout) }),
    preemptible: spot,
    provisioningModel: spot ? 'SPOT' : 'STANDARD',
  };
}

function settingsOf(machine: GceMachine, { hostErrorTimeout, ...sameName }: GcePolicy): GceSettings {
  const seconds = machine.localSsdRecoverySeconds;
  const spot = isSpot(machine);
  return {
    scheduling: {
      ...sameName,
      preemptible: spot,
      provisioningModel: spot ? 'SPOT' : 'STANDARD',
      ...(spot && { instanceTerminationAction: 'STOP' }),
      ...(hostErrorTimeout !== 'default' && { hostErrorTimeoutSeconds: hostErrorTimeout }),
      ...(seconds !== undefined && { localSsdRecoveryTimeout: { seconds } }),
    },
  };
}

function notes(machine: GceMachine, policy: GcePolicy): string[] {
  const remarks: [boolean, string][] = [
    [
      policy.onHostMaintenance === 'MIGRATE',
      'The notice is given only if the VM has read its maintenance-event key since the last event.',
    ],
    [
      policy.onHostMaintenance === 'TERMINATE' && !isSpot(machine),
      'TERMINATE must be written out: a VM that omits it is created with MIGRATE, or refused.',
    ],
    [canStartMaintenance(machine), 'Pending maintenance can be started early, with `hostward maintain`.'],
    [!canSimulateMaintenance(machine), 'The cloud cannot simulate maintenance on this machine.'],
  ];
  return remarks.filter(([applies]) => applies).map(([, remark]) => remark);
}

export const GCE_ADVISOR: Advisor<GceMachine, GcePolicy> = {
  model: GCE,
  machineAttributes: MACHINE_ATTRIBUTES,
  settingsShape: SETTINGS,
  machineOf,
  resolve: resolveGceIntent,
  choices: () =>
    (['MIGRATE', 'TERMINATE'] as const).map((name) => ({ name, policy: { onHostMaintenance: name } })),
  notes,
  settingsOf,
};
