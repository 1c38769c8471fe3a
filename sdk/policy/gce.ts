import { GCE_ADVISOR, type GceMachineOptions, type GceSettings } from '../../provider/policy/gce/advisor';
import type { Preference } from '../../provider/policy/model';
import {
  assessmentOf,
  recommendationFor,
  type Assessment,
  type Duration,
  type Recommendation,
} from './answers';

export type Machine = GceMachineOptions;
export type Settings = GceSettings;

export interface Intent {
  /** What the VM should do at maintenance where its machine allows. Default: migrate. */
  prefer?: Preference;
  /** 90 to 330 seconds in steps of 30. Only Google's beta provider takes the setting. Default: unset. */
  hostErrorTimeout?: Duration;
}

export interface Policy extends Pick<Intent, 'hostErrorTimeout'> {
  onHostMaintenance?: 'MIGRATE' | 'TERMINATE';
  automaticRestart?: boolean;
}

/** The `scheduling` that suits a machine and an intent. Throws `Refusal` if no VM can be made that way. */
export const recommend = (options: Machine & Intent): Recommendation<Settings> =>
  recommendationFor(GCE_ADVISOR, options);

/** Judges a policy on a machine. Fields that are left out take the machine's legal defaults. */
export const assess = (options: Machine & Policy): Assessment => assessmentOf(GCE_ADVISOR, options);
