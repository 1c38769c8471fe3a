/** The bodies that Compute Engine takes. What a value may be on a given machine is for the rules to say. */
import * as z from 'zod/mini';
import { NODE_GROUP_POLICIES } from '../../policy/gce/machine';
import { GCE_NAME } from '../../policy/gce/vm-id';
import { INT64, matching, opaque } from '../api/body';
import { labelsIn } from '../api/labels';

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const count = z.optional(z.int().check(z.gte(0)));
const duration = z.optional(
  z.strictObject({ seconds: z._default(INT64, '0'), nanos: z._default(z.int(), 0) }),
);

export const SCHEDULING = z.strictObject({
  onHostMaintenance: z.optional(z.enum(['MIGRATE', 'TERMINATE'])),
  automaticRestart: flag,
  // Null clears it. Zero is no way to.
  hostErrorTimeoutSeconds: z.optional(z.int().check(z.gte(1))),
  localSsdRecoveryTimeout: duration,
  preemptible: flag,
  provisioningModel: text,
  instanceTerminationAction: text,
  maxRunDuration: duration,
  terminationTime: text,
  preemptionNoticeDuration: duration,
  onInstanceStopAction: z.optional(z.strictObject({ discardLocalSsd: flag })),
  gracefulShutdown: z.optional(z.strictObject({ enabled: flag, maxDuration: duration })),
  nodeAffinities: z.optional(
    z.array(
      z.strictObject({
        key: z.string().check(z.maxLength(200)),
        operator: z.enum(['IN', 'NOT_IN']),
        values: z.array(z.string().check(z.maxLength(200))),
      }),
    ),
  ),
  minNodeCpus: count,
  availabilityDomain: count,
  skipGuestOsShutdown: flag,
  locationHint: text,
});

const LABELS = z.optional(
  labelsIn({
    key: /^[\p{Ll}\p{Lo}][-_\p{Ll}\p{Lo}\p{N}]{0,62}$/u,
    value: /^[-_\p{Ll}\p{Lo}\p{N}]{0,63}$/u,
    characters: 'lowercase or caseless letters, digits, - and _',
  }),
);
const ACCELERATORS = z.optional(z.array(z.strictObject({ acceleratorType: text, acceleratorCount: count })));

export const METADATA = z.strictObject({
  ...opaque('kind', 'fingerprint'),
  items: z.optional(z.array(z.strictObject({ key: matching(/^[-\w]{1,128}$/), value: text }))),
});

const DISK = z.looseObject({
  type: z._default(z.enum(['PERSISTENT', 'SCRATCH']), 'PERSISTENT'),
  boot: flag,
  source: text,
  initializeParams: z.optional(
    z.looseObject({
      diskName: z.optional(matching(GCE_NAME)),
      sourceImage: text,
      diskType: text,
      diskSizeGb: z.optional(INT64),
    }),
  ),
});

export const INSERT = z.strictObject({
  name: matching(GCE_NAME),
  machineType: z.string(),
  disks: z.array(DISK).check(z.minLength(1)),
  networkInterfaces: z.array(z.looseObject({ network: text, nicType: text })).check(z.minLength(1)),
  scheduling: z.optional(z.record(z.string(), z.unknown())),
  labels: LABELS,
  metadata: z.optional(METADATA),
  guestAccelerators: ACCELERATORS,
  minCpuPlatform: text,
  confidentialInstanceConfig: z.optional(
    z.strictObject({ confidentialInstanceType: text, enableConfidentialCompute: flag }),
  ),
  deletionProtection: flag,
  ...opaque(
    'advancedMachineFeatures',
    'canIpForward',
    'description',
    'displayDevice',
    'hostname',
    'kind',
    'zone',
  ),
  ...opaque('instanceEncryptionKey', 'keyRevocationActionType', 'networkPerformanceConfig', 'params', 'tags'),
  ...opaque('privateIpv6GoogleAccess', 'reservationAffinity', 'resourcePolicies', 'serviceAccounts'),
  ...opaque('shieldedInstanceConfig', 'shieldedInstanceIntegrityPolicy', 'workloadIdentityConfig'),
});

export const SET_MACHINE_TYPE = z.strictObject({ machineType: z.string() });
export const SET_MACHINE_RESOURCES = z.strictObject({ guestAccelerators: ACCELERATORS });
export const SET_LABELS = z.strictObject({ labels: LABELS, labelFingerprint: text });

const NODE_GROUP_POLICY = {
  maintenancePolicy: z.optional(z.enum(NODE_GROUP_POLICIES)),
  maintenanceInterval: z.optional(z.enum(['AS_NEEDED', 'RECURRENT'])),
  maintenanceWindow: z.optional(z.strictObject({ startTime: z.string() })),
};

export const INSERT_NODE_GROUP = z.strictObject({
  name: matching(GCE_NAME),
  ...NODE_GROUP_POLICY,
  ...opaque('nodeTemplate', 'description'),
});

export const PATCH_NODE_GROUP = z.strictObject({ ...NODE_GROUP_POLICY, ...opaque('fingerprint') });
