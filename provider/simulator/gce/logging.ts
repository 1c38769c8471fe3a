/** Cloud Logging's `entries.list`, over the system events of a project. */
import * as z from 'zod/mini';
import { GCE_PROJECT } from '../../policy/gce/vm-id';
import type { Values } from '../../policy/records';
import { expectShape } from '../api/body';
import { operationSuffix } from '../api/operations';
import { pageOf, readPaging, unlessEmpty } from '../api/paging';
import type { Route } from '../api/route';
import type { Operation } from '../world/records';
import { timestamp } from '../world/world';
import { parseGceFilter } from './filter';

const FIELDS = ['logName', 'insertId', 'timestamp', 'severity', 'resource', 'protoPayload', 'operation'];

const LIST_ENTRIES = z.strictObject({
  resourceNames: z.array(
    z.string().check(z.refine((name) => GCE_PROJECT.test(/^projects\/(.*)/.exec(name)?.[1] ?? ''))),
  ),
  filter: z._default(z.string(), ''),
  orderBy: z.optional(z.enum(['timestamp asc', 'timestamp desc'])),
  pageSize: z._default(z.int(), 0),
  pageToken: z._default(z.string(), ''),
});

function renderEntry(operation: Operation): Values {
  const { id, at, type, target, targetId, message } = operation;
  const [, project, , zone] = target.split('/');
  return {
    logName: `projects/${String(project)}/logs/cloudaudit.googleapis.com%2Fsystem_event`,
    insertId: id,
    timestamp: timestamp(at),
    severity: 'INFO',
    resource: { type: 'gce_instance', labels: { project_id: project, zone, instance_id: targetId } },
    protoPayload: {
      '@type': 'type.googleapis.com/google.cloud.audit.AuditLog',
      serviceName: 'compute.googleapis.com',
      methodName: type,
      resourceName: target,
      status: { message },
    },
    operation: { id: `systemevent-${operationSuffix(operation)}`, first: true, last: true },
  };
}

export const LOG_ROUTE: Route = {
  method: 'POST',
  path: '/v2/entries:list',
  permission: 'logging.logEntries.list',
  read(world, { body }) {
    const { resourceNames, filter, orderBy, pageSize, pageToken } = expectShape(LIST_ENTRIES, body);
    const paging = new URLSearchParams({ pageSize: String(pageSize), pageToken });
    const { size, from } = readPaging(paging, 'pageSize', { usual: 50, largest: 1000 });
    const matches = parseGceFilter(filter, FIELDS);
    const direction = orderBy === 'timestamp desc' ? -1 : 1;
    const events = [...new Set(resourceNames)]
      .flatMap((project) => world.operations.rows(`${project}/`))
      .filter(({ message }) => message !== undefined)
      .map((event): [string, Operation] => [operationSuffix(event), event])
      .filter(([key]) => from === '' || key.localeCompare(from) * direction >= 0)
      .sort(([a], [b]) => a.localeCompare(b) * direction);
    const { items, nextPageToken } = pageOf(events, size, (event) => [renderEntry(event)].find(matches));
    return { entries: unlessEmpty(items), nextPageToken };
  },
};
