/** The rules that only a whole stack, or another provider's own habits, can break. */
import type { RuleInfo } from '../policy/rule';

export const GOOGLE_SPELLING: RuleInfo = {
  id: 'gce/provider-spelling',
  severity: 'warning',
  summary:
    "Google's provider sends a word as it is written and reads it back in capitals, so any other case shows as a change in every plan.",
};

export const REPLACES_VM: RuleInfo = {
  id: 'gce/change-replaces-vm',
  severity: 'warning',
  summary:
    "Google's provider replaces a VM to change its local SSD recovery timeout, preemptibility, provisioning model or time limit.",
};

export const YANDEX_SPELLING: RuleInfo = {
  id: 'yandex/provider-spelling',
  severity: 'error',
  summary:
    "Yandex's provider takes the policy in lower case only, and the grace period as a Go duration, with a unit of at most hours.",
};

export const GRACE_NEVER_SETTLES: RuleInfo = {
  id: 'yandex/grace-never-settles',
  severity: 'warning',
  summary:
    "Yandex's provider plans a change on every run unless the grace period is spelled as Go prints it: `1m0s`, not `60s`.",
};

export const OVERRIDES_POLICY: RuleInfo = {
  id: 'check/vm-overrides-policy',
  severity: 'warning',
  summary:
    "A VM's own resource does not set a field to another value than its policy does, or each run undoes the other.",
};

export const NOT_JUDGED: RuleInfo = {
  id: 'check/not-judged',
  severity: 'warning',
  summary:
    'What a verdict needs is in the file, and known before apply. It is listed apart from the findings, and fails only `--strict`.',
};

export const CHECK_RULES: readonly RuleInfo[] = [
  GOOGLE_SPELLING,
  REPLACES_VM,
  YANDEX_SPELLING,
  GRACE_NEVER_SETTLES,
  OVERRIDES_POLICY,
  NOT_JUDGED,
];
