import { countOf, type Advisor } from '../advisor';
import { formatDuration, formatGoDuration } from '../duration';
import type { Resolution } from '../model';
import { keysOf } from '../records';
import {
  blockOf,
  BOOLEAN,
  computed,
  NUMBER,
  objectOf,
  oneOf,
  optional,
  required,
  STRING,
  type ValuesOf,
} from '../schema/shape';
import { parsePlatformId } from './declared';
import { resolveYandexIntent, type YandexIntent } from './intent';
import { hasGpu, longestGraceSeconds, type YandexMachine } from './machine';
import { YANDEX } from './model';
import { getsMaintenanceTask } from './outcome';
import { PROVIDER_WORDS, UNSPECIFIED, type YandexPolicy } from './policy';

const MACHINE_ATTRIBUTES = {
  platformId: required(STRING, 'The platform, such as `standard-v3`.', {
    meaning: (value) => parsePlatformId(String(value)),
  }),
  gpus: optional(NUMBER, 'The number of GPUs. Default: some on a GPU platform, none on any other.', {
    meaning: countOf,
  }),
  preemptible: optional(BOOLEAN, 'Whether the VM is preemptible. Default: false.'),
};

export type YandexMachineOptions = ValuesOf<typeof MACHINE_ATTRIBUTES>;

export type YandexSettings = {
  maintenancePolicy: string;
  maintenanceGracePeriod?: string;
  schedulingPolicy: { preemptible: boolean };
};

function resolve(machine: YandexMachine, intent: YandexIntent): Resolution<YandexPolicy> {
  // A new VM has no policy to keep: it gets the longest notice, and a GPU VM keeps its e-mails and tasks.
  const { prefer = 'migrate', maintenanceGracePeriod = 'max' } = intent;
  const { policy, unmet } = resolveYandexIntent(machine, { prefer, maintenanceGracePeriod });
  if (intent.prefer !== undefined) return { policy, unmet };
  if (intent.maintenanceGracePeriod === undefined) return { policy };
  if (!hasGpu(machine) || machine.preemptible) return { policy, unmet };
  return {
    policy,
    unmet: `${machine.platformId} has a GPU, so a grace period needs the preference "restart".`,
  };
}

function settingsOf({ preemptible = false }: YandexMachine, policy: YandexPolicy): YandexSettings {
  const grace = policy.maintenanceGracePeriod;
  return {
    maintenancePolicy: PROVIDER_WORDS[policy.maintenancePolicy],
    ...(grace > 0 && { maintenanceGracePeriod: formatGoDuration(grace) }),
    schedulingPolicy: { preemptible },
  };
}

function choices(machine: YandexMachine): { name: string; policy: YandexPolicy }[] {
  return keysOf(PROVIDER_WORDS).map((maintenancePolicy) => ({
    name: PROVIDER_WORDS[maintenancePolicy],
    policy: {
      maintenancePolicy,
      maintenanceGracePeriod: maintenancePolicy === UNSPECIFIED ? 0 : longestGraceSeconds(machine),
    },
  }));
}

function notes(machine: YandexMachine, policy: YandexPolicy): string[] {
  if (machine.preemptible) return [];
  const limit = `The grace period is at most ${formatDuration(longestGraceSeconds(machine))}.`;
  if (!hasGpu(machine)) return [limit];
  return getsMaintenanceTask(machine, policy)
    ? [
        limit,
        'Maintenance comes as an e-mail and a task that can be rescheduled. The policy "restart" ends both.',
      ]
    : [
        limit,
        'With the policy "restart" there is no e-mail and no task: the notice is all that the VM gets.',
      ];
}

export const YANDEX_ADVISOR: Advisor<YandexMachine, YandexPolicy> = {
  model: YANDEX,
  machineAttributes: MACHINE_ATTRIBUTES,
  settingsShape: objectOf('RecommendedSettings', {
    maintenancePolicy: computed(
      oneOf(Object.values(PROVIDER_WORDS)),
      "The policy, as Yandex's provider spells it.",
    ),
    maintenanceGracePeriod: optional(
      STRING,
      "The grace period, in the one spelling for which Yandex's provider plans no change. Absent if there is none.",
    ),
    schedulingPolicy: computed(
      blockOf('RecommendedSchedulingPolicy', {
        preemptible: computed(BOOLEAN, 'Whether the VM is preemptible.'),
      }),
      "The scheduling policy of Yandex's instance resource.",
    ),
  }),
  machineOf: ({ platformId, gpus, preemptible }) =>
    ({ platformId: parsePlatformId(String(platformId)), gpus, preemptible }) as YandexMachine,
  resolve,
  choices,
  notes,
  settingsOf,
};
