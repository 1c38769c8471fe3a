import type { CloudModel } from '../model';
import { DECLARED_GCE_VM, readDeclaredGceVm } from './declared';
import { defaultPolicy, omittedPolicy } from './defaults';
import { GCE_INTENT_FIELDS, resolveGceIntent, type GceIntent } from './intent';
import { describeMachine, hasTimeLimit, type GceMachine } from './machine';
import { gceOutcome } from './outcome';
import { GCE_FIELDS, type GcePolicy } from './policy';
import { LOCAL_SSD_RULES } from './rules/local-ssd';
import { MACHINE_TYPE_RULES } from './rules/machine-type';
import { NODE_GROUP_RULES } from './rules/node-group';
import { POLICY_FIELD_RULES } from './rules/policy-fields';
import { PROVISIONING_RULES } from './rules/provisioning';
import { TIME_LIMIT_RULES } from './rules/time-limits';
import { joinGceVmId, splitGceVmId } from './vm-id';

export const GCE: CloudModel<GceMachine, GcePolicy, GceIntent> = {
  cloud: 'gce',
  title: 'Compute Engine',
  fields: GCE_FIELDS,
  intentFields: GCE_INTENT_FIELDS,
  rules: [
    ...POLICY_FIELD_RULES,
    ...LOCAL_SSD_RULES,
    ...PROVISIONING_RULES,
    ...TIME_LIMIT_RULES,
    ...NODE_GROUP_RULES,
    ...MACHINE_TYPE_RULES,
  ],
  declaredShape: DECLARED_GCE_VM,
  typeAttribute: 'machineType',
  groupAdvice: "Set the policy in the group's instance template.",
  readDeclared: readDeclaredGceVm,
  parseVmId: (reference) => joinGceVmId(splitGceVmId(reference)),
  describe: describeMachine,
  omittedPolicy,
  defaultPolicy,
  outcome: gceOutcome,
  resolveIntent: resolveGceIntent,
  whyLockedWhileRunning: (machine) => (hasTimeLimit(machine) ? 'has a time limit' : undefined),
};
