import type { Preference } from '../../provider/policy/model';
import {
  YANDEX_ADVISOR,
  type YandexMachineOptions,
  type YandexSettings,
} from '../../provider/policy/yandex/advisor';
import type { YandexPolicy } from '../../provider/policy/yandex/policy';
import {
  assessmentOf,
  recommendationFor,
  type Assessment,
  type Duration,
  type Recommendation,
} from './answers';

export type Machine = YandexMachineOptions;
export type Settings = YandexSettings;

export interface Intent {
  /** What the VM should do at maintenance where its machine allows. Default: migrate, and no policy with a GPU. */
  prefer?: Preference;
  /** Up to 60 seconds, or 1 hour with a GPU. Default: `'max'`, the machine's limit. */
  maintenanceGracePeriod?: Duration;
}

export interface Policy {
  maintenancePolicy?: YandexPolicy['maintenancePolicy'];
  /** Up to 60 seconds, or 1 hour with a GPU. Default: 0. */
  maintenanceGracePeriod?: Duration;
}

/** The instance arguments that suit a machine and an intent. Throws `Refusal` if no VM can be made that way. */
export const recommend = (options: Machine & Intent): Recommendation<Settings> =>
  recommendationFor(YANDEX_ADVISOR, options);

/** Judges a policy on a machine. */
export const assess = (options: Machine & Policy): Assessment => assessmentOf(YANDEX_ADVISOR, options);
