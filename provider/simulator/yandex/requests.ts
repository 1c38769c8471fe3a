/** The bodies that Yandex Cloud takes. What a value may be on a given machine is for the rules to say. */
import * as z from 'zod/mini';
import { UNSPECIFIED } from '../../policy/yandex/policy';
import { INT64, matching, opaque } from '../api/body';
import { labelsIn } from '../api/labels';

const text = z.optional(z.string());

export const ID = matching(/^[-\w]{1,50}$/);

const PLACEMENT_POLICY = z.strictObject({
  ...opaque('placementGroupId', 'placementGroupPartition'),
  hostAffinityRules: z.optional(
    z.array(
      z.strictObject({
        key: z.string(),
        op: z.enum(['IN', 'NOT_IN']),
        values: z.optional(z.array(z.string())),
      }),
    ),
  ),
});

const RESOURCES = z.strictObject({
  memory: INT64,
  cores: INT64,
  coreFraction: z._default(INT64, '100'),
  gpus: z.optional(INT64),
});

/** What both Create and Update take. */
export const UPDATABLE = {
  name: z.optional(matching(/^([a-z]([-_a-z0-9]{0,61}[a-z0-9])?)?$/)),
  description: text,
  labels: z.optional(
    labelsIn({
      key: /^[a-z][-_./\\@0-9a-z]{0,62}$/,
      value: /^[-_./\\@0-9a-z]{0,63}$/,
      characters: 'a to z, digits and -_./\\@',
    }),
  ),
  platformId: text,
  resourcesSpec: z.optional(RESOURCES),
  metadata: z.optional(z.record(z.string(), z.string())),
  metadataOptions: z.optional(z.looseObject({ gceHttpEndpoint: text })),
  serviceAccountId: text,
  placementPolicy: z.optional(PLACEMENT_POLICY),
  schedulingPolicy: z.optional(z.strictObject({ preemptible: z.optional(z.boolean()) })),
  maintenancePolicy: z.optional(z.enum(['RESTART', 'MIGRATE', UNSPECIFIED])),
  // The API's range starts at one second: no grace is said by leaving it out.
  maintenanceGracePeriod: z.optional(matching(/^(?![0.]*s)\d{1,9}(\.\d{1,9})?s$/)),
  ...opaque('networkSettings', 'serialPortSettings'),
};

export const CREATE = z.strictObject({
  ...UPDATABLE,
  folderId: ID,
  zoneId: ID,
  platformId: z.string(),
  resourcesSpec: RESOURCES,
  bootDiskSpec: z.looseObject({ autoDelete: z.optional(z.boolean()) }),
  networkInterfaceSpecs: z.array(z.looseObject({ subnetId: z.string() })).check(z.minLength(1)),
  localDiskSpecs: z.optional(z.array(z.strictObject({ size: INT64 }))),
  ...opaque('secondaryDiskSpecs', 'filesystemSpecs', 'hostname', 'gpuSettings'),
});

export const UPDATE = z.strictObject({ ...UPDATABLE, updateMask: text });

export const RESCHEDULE = z.strictObject({
  rescheduleType: z.enum(['IMMEDIATE', 'NEXT_AVAILABLE_WINDOW', 'SPECIFIC_TIME']),
  scheduledAt: z.optional(z.iso.datetime({ offset: true })),
});
