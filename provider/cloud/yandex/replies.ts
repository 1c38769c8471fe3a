import * as z from 'zod/mini';
import type { Service } from '../rest';

const text = z.optional(z.string());
const time = z.iso.datetime({ offset: true });

export const INSTANCE = z.object({
  id: z.string(),
  folderId: z.string(),
  zoneId: z.string(),
  platformId: z.string(),
  status: z.string(),
  name: text,
  description: text,
  serviceAccountId: text,
  labels: z.optional(z.record(z.string(), z.string())),
  resources: z.optional(z.object({ gpus: text })),
  schedulingPolicy: z.optional(z.object({ preemptible: z.optional(z.boolean()) })),
  placementPolicy: z.optional(
    z.object({ hostAffinityRules: z.optional(z.array(z.object({ key: text, op: text }))) }),
  ),
  localDisks: z.optional(z.array(z.object({ size: text }))),
  maintenancePolicy: text,
  maintenanceGracePeriod: text,
});

export type Instance = z.infer<typeof INSTANCE>;

export const INSTANCE_PAGE = z.object({ instances: z.optional(z.array(INSTANCE)), nextPageToken: text });

export const GROUP_PAGE = z.object({
  instanceGroups: z.optional(
    z.array(z.object({ id: z.string(), name: text, instanceTemplate: z.optional(z.object({ name: text })) })),
  ),
  nextPageToken: text,
});

export const MEMBER_PAGE = z.object({
  instances: z.optional(z.array(z.object({ instanceId: text }))),
  nextPageToken: text,
});

const TASK = z.object({
  id: z.string(),
  status: z.string(),
  description: text,
  resourcePath: z.array(z.object({ id: z.string() })),
  createdAt: z.optional(time),
  startScheduledAt: z.optional(time),
  maxStartScheduledAt: z.optional(time),
  startedAt: z.optional(time),
  succeededAt: z.optional(time),
  cancelledAt: z.optional(time),
  userControllable: z.optional(z.boolean()),
});

export type Task = z.infer<typeof TASK>;

export const TASK_PAGE = z.object({ maintenances: z.optional(z.array(TASK)), nextPageToken: text });

export const OPERATION_PAGE = z.object({
  operations: z.optional(
    z.array(
      z.object({
        id: z.string(),
        createdAt: time,
        description: text,
        error: z.optional(z.unknown()),
        metadata: z.optional(z.object({ '@type': text })),
      }),
    ),
  ),
  nextPageToken: text,
});

const LAST_GRPC_CODE = 16;

const STATUS = z.object({ code: z.number(), message: text });

export const OPERATION = z.object({
  id: z.string(),
  done: z.optional(z.boolean()),
  error: z.optional(STATUS),
  metadata: z.optional(z.object({ instanceId: text })),
});

export type Operation = z.infer<typeof OPERATION>;

export const describeStatus = ({ code, message }: z.infer<typeof STATUS>): string =>
  message ?? `code ${code}`;

export const YANDEX_CLOUD: Service = {
  title: 'Yandex Cloud',
  signInAdvice: 'Renew YC_TOKEN (yc iam create-token), or check the key in YC_SERVICE_ACCOUNT_KEY_FILE.',
  readError(body) {
    const status = STATUS.safeParse(body).data;
    return status && status.code <= LAST_GRPC_CODE ? { message: describeStatus(status) } : undefined;
  },
};
