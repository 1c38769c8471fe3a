import { hasGpu, type YandexMachine } from '../../policy/yandex/machine';
import { UNSPECIFIED, type YandexPolicy } from '../../policy/yandex/policy';
import { instancePath } from '../../policy/yandex/vm-id';
import type { UpcomingMaintenance } from '../client';
import { unless } from '../errors';
import type { HostEvent, MaintenanceClient } from '../maintenance';
import { PAGE_SIZE, VIEWER, type YandexApi } from './api';
import { OPERATION_PAGE, TASK_PAGE, type Task } from './replies';

const TASKS = '/compute/v1/maintenances';
const OPEN = ['SCHEDULED', 'RUNNING'];

/** By the type of an operation's metadata. */
const OPERATION_KINDS = new Map([
  ['SimulateInstanceMaintenanceEventMetadata', 'simulation'],
  ['CrashInstanceMetadata', 'crashed'],
  ['PreemptInstanceMetadata', 'preempted'],
  ['GuestStopInstanceMetadata', 'guest-shutdown'],
]);

/** By the member of a task that holds the time. */
const TASK_KINDS = [
  ['createdAt', 'announced'],
  ['startedAt', 'started'],
  ['succeededAt', 'finished'],
  ['cancelledAt', 'cancelled'],
] as const;

function listTasks(api: YandexApi, owner: { folderId: string } | { resourceId: string }): Promise<Task[]> {
  const request = {
    purpose: 'list maintenance tasks',
    permission: `${VIEWER}, and access to the preview of maintenance tasks`,
    path: TASKS,
    query: { ...owner, pageSize: PAGE_SIZE },
    reply: TASK_PAGE,
  };
  return api.all(request, ({ maintenances }) => maintenances);
}

const eventsOfTask = (task: Task): HostEvent[] =>
  TASK_KINDS.flatMap(([member, kind]) => {
    const time = task[member];
    const message = `${task.description ?? 'Maintenance'} (task ${task.id}).`;
    return time === undefined ? [] : [{ id: `${task.id}/${kind}`, time, kind, message }];
  });

async function eventsOfOperations(api: YandexApi, vmId: string): Promise<HostEvent[]> {
  const request = {
    purpose: `list the operations of VM ${vmId}`,
    permission: VIEWER,
    path: `${instancePath(vmId)}/operations`,
    query: { pageSize: PAGE_SIZE },
    reply: OPERATION_PAGE,
  };
  const operations = await api.all(request, (page) => page.operations);
  return operations.flatMap(({ id, createdAt, description = '', error, metadata }) => {
    const kind = OPERATION_KINDS.get(metadata?.['@type']?.split('.').at(-1) ?? '');
    return kind && !error ? [{ id, time: createdAt, kind, message: description }] : [];
  });
}

const upcomingOf = (task: Task): UpcomingMaintenance => ({
  taskId: task.id,
  status: task.status,
  startTime: task.startScheduledAt,
  latestStartTime: task.maxStartScheduledAt,
  canReschedule: task.status === 'SCHEDULED' && task.userControllable === true,
});

const startOf = ({ startScheduledAt = '' }: Task): number => Date.parse(startScheduledAt);

export const yandexMaintenance = (api: YandexApi): MaintenanceClient<YandexMachine, YandexPolicy> => ({
  blindSpot:
    "The real Yandex Cloud shows a migration or a restart only as a GPU VM's task, and only to accounts with that preview.",
  reportsMoves: false,
  takesTime: true,

  async events({ id, machine }) {
    // Tasks are a preview that an account may lack, and the other events stand without them.
    const tasks = hasGpu(machine) && unless(['denied', 'not-found'], listTasks(api, { resourceId: id }));
    const [operations, found] = await Promise.all([eventsOfOperations(api, id), tasks]);
    return [...operations, ...(found || []).flatMap(eventsOfTask)];
  },

  async upcoming(vms) {
    // No other VM gets tasks, so no other needs the permission to list them.
    const [first, second] = vms.filter(({ machine }) => hasGpu(machine));
    if (!first) return new Map();
    const tasks = await listTasks(api, second ? { folderId: first.scope } : { resourceId: first.id });
    const ids = new Set(vms.map(({ id }) => id));
    const latestFirst = tasks
      .filter(({ status }) => OPEN.includes(status))
      .sort((a, b) => startOf(b) - startOf(a));
    return new Map(
      latestFirst.flatMap((task) =>
        task.resourcePath.filter(({ id }) => ids.has(id)).map(({ id }) => [id, upcomingOf(task)]),
      ),
    );
  },

  async start({ id }, { taskId = '' }, at) {
    await api.operate({
      purpose: `reschedule the maintenance of VM ${id}`,
      path: `${TASKS}/${encodeURIComponent(taskId)}:reschedule`,
      body:
        at === undefined
          ? { rescheduleType: 'IMMEDIATE' }
          : { rescheduleType: 'SPECIFIC_TIME', scheduledAt: at },
    });
  },

  whyNoSimulation: ({ policy }) =>
    policy.maintenancePolicy === UNSPECIFIED
      ? 'has no maintenance policy, without which Yandex Cloud simulates nothing'
      : undefined,

  async simulate({ id }, deadlineMinutes) {
    await api.act(id, 'simulateMaintenanceEvent', deadlineMinutes);
  },
});
