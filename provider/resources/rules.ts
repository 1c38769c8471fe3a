/** The rules of the lifecycle itself, beside those of each cloud. */
import { INVALID_VALUE } from '../policy/inputs';
import type { RuleInfo } from '../policy/rule';

const rule =
  (severity: RuleInfo['severity']) =>
  (name: string, summary: string): RuleInfo => ({ id: `hostward/${name}`, severity, summary });
const error = rule('error');
const warning = rule('warning');

export const LIFECYCLE = {
  invalidValue: INVALID_VALUE,
  twoOwners: error('two-owners', 'At most one policy of a program claims a VM.'),
  reshapeClash: error(
    'reshape-clash',
    'A VM changes before its policy does, so its new machine must take the policy that it has now.',
  ),
  lockedWhileRunning: error(
    'locked-while-running',
    'The policy of a VM with a time limit cannot be written while it runs.',
  ),
  vmMissing: warning('vm-missing', 'The VM does not exist, so apply fails unless the same run creates it.'),
  judgedOffline: warning('judged-offline', 'With no credentials, a policy is judged on `machine` alone.'),
  staleMachine: warning('stale-machine', '`machine` describes an earlier VM of the same name.'),
  groupMember: warning(
    'group-member',
    "A managed instance group undoes a change to a member's policy, so a fleet skips its members.",
  ),
  emptyFleet: warning('empty-fleet', 'The fleet selects no VM.'),
  unusedExclusion: warning('unused-exclusion', 'An entry of `exclude` names no VM that the fleet selects.'),
  skippedVm: warning(
    'skipped-vm',
    'A fleet leaves alone a VM that it cannot write, or whose change would newly lose local SSD data.',
  ),
  unmetIntent: warning('unmet-intent', 'A machine cannot do what the fleet prefers, and keeps its settings.'),
  creationOnly: warning('creation-only', 'A simulated VM takes its policy fields only when it is created.'),
} satisfies Record<string, RuleInfo>;

export const LIFECYCLE_RULES: readonly RuleInfo[] = Object.values(LIFECYCLE);

/** No reason makes a run work that breaks one of these. */
export const UNWAIVABLE: readonly RuleInfo[] = [LIFECYCLE.invalidValue, LIFECYCLE.twoOwners];
