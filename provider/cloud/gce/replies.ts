import * as z from 'zod/mini';
import type { Service } from '../rest';

const text = z.optional(z.string());
const object = z.optional(z.record(z.string(), z.unknown()));
const list = <T extends z.ZodMiniType>(item: T): z.ZodMiniOptional<z.ZodMiniArray<T>> =>
  z.optional(z.array(item));

export const INSTANCE = z.object({
  id: z.string(),
  name: z.string(),
  zone: z.string(),
  status: z.string(),
  machineType: z.string(),
  minCpuPlatform: text,
  labels: z.optional(z.record(z.string(), z.string())),
  // Whole, with the members that we do not know: they are sent back as they came.
  scheduling: object,
  confidentialInstanceConfig: object,
  guestAccelerators: list(z.object({ acceleratorType: text, acceleratorCount: z.optional(z.number()) })),
  disks: list(z.object({ type: text, interface: text })),
  networkInterfaces: list(z.object({ nicType: text })),
  metadata: z.optional(z.object({ items: list(z.object({ key: z.string(), value: text })) })),
  resourceStatus: z.optional(
    z.object({
      upcomingMaintenance: z.optional(
        z.object({
          maintenanceStatus: text,
          canReschedule: z.optional(z.boolean()),
          windowStartTime: text,
          latestWindowStartTime: text,
        }),
      ),
    }),
  ),
});

export type Instance = z.infer<typeof INSTANCE>;

const NARROWED: Partial<Record<string, string>> = {
  disks: 'disks(type,interface)',
  networkInterfaces: 'networkInterfaces(nicType)',
  metadata: 'metadata(items)',
  resourceStatus: 'resourceStatus(upcomingMaintenance)',
};

/** Trims a listing to what `INSTANCE` reads. */
export const INSTANCE_FIELDS = Object.keys(INSTANCE.shape)
  .map((name) => NARROWED[name] ?? name)
  .join(',');

export const AGGREGATED_PAGE = z.object({
  items: z.optional(
    z.record(
      z.string(),
      z.object({ instances: list(INSTANCE), warning: z.optional(z.object({ code: text })) }),
    ),
  ),
  unreachables: list(z.string()),
  nextPageToken: text,
});

export const NODE_GROUP = z.object({
  maintenancePolicy: text,
  maintenanceInterval: text,
  size: z.optional(z.number()),
  maintenanceWindow: z.optional(z.object({ startTime: text })),
});

export type NodeGroupReply = z.infer<typeof NODE_GROUP>;

export const OPERATION = z.object({
  name: z.string(),
  status: z.string(),
  error: z.optional(z.object({ errors: list(z.object({ code: text, message: text })) })),
});

export const OPERATION_PAGE = z.object({
  items: list(
    z.object({
      name: z.string(),
      operationType: z.string(),
      insertTime: z.iso.datetime({ offset: true }),
      statusMessage: text,
    }),
  ),
  nextPageToken: text,
});

const ERROR = z.object({
  error: z.object({ message: z.string(), errors: list(z.object({ reason: text })) }),
});

export const COMPUTE_ENGINE: Service = {
  title: 'Compute Engine',
  signInAdvice: 'Renew the access token or key, or run: gcloud auth application-default login',
  readError(body) {
    const error = ERROR.safeParse(body).data?.error;
    return (
      error && {
        message: error.message,
        throttled: error.errors?.some(({ reason }) => reason === 'rateLimitExceeded'),
      }
    );
  },
};
