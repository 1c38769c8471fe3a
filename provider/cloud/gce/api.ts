import { randomUUID } from 'node:crypto';
import { lastSegment } from '../../policy/gce/vm-id';
import { Rest, type Call, type Connection } from '../rest';
import { finish } from '../waiting';
import { COMPUTE_ENGINE, OPERATION } from './replies';

// The cloud holds a wait for up to two minutes.
const WAIT_TIMEOUT_MS = 150_000;

export const PAGE_SIZE = '500';

export type GceWrite = Omit<Call<unknown>, 'reply'> & { deadlineMinutes?: number };

/** Compute Engine's REST API, below `/compute/v1`. */
export class GceApi extends Rest {
  constructor(connection: Connection) {
    super(COMPUTE_ENGINE, connection);
  }

  /** Sends a write to a zonal resource, at most once in effect, and waits for it to succeed. */
  async operate({ method = 'POST', query, deadlineMinutes, ...write }: GceWrite): Promise<void> {
    const started = await this.call({
      ...write,
      method,
      query: { ...query, requestId: randomUUID() },
      reply: OPERATION,
    });
    const zonePath = write.path.split('/', 5).join('/');
    await finish(started, {
      purpose: write.purpose,
      deadlineMinutes,
      signal: this.connection.signal,
      isDone: ({ status }) => status === 'DONE',
      failure: ({ error }) =>
        error && (error.errors ?? []).map(({ code, message }) => message ?? code).join(' '),
      poll: ({ name }) =>
        this.call({
          purpose: `wait for the operation to ${write.purpose}`,
          permission: 'compute.zoneOperations.get',
          method: 'POST',
          path: `${zonePath}/operations/${encodeURIComponent(lastSegment(name))}/wait`,
          reply: OPERATION,
          timeoutMs: WAIT_TIMEOUT_MS,
        }),
    });
  }

  /** Calls one of a VM's own methods, such as `setScheduling` or `stop`. */
  act(
    id: string,
    action: string,
    request: Pick<GceWrite, 'body' | 'query' | 'deadlineMinutes'> = {},
  ): Promise<void> {
    return this.operate({
      ...request,
      purpose: `call ${action} on VM ${id}`,
      permission: `compute.instances.${action}`,
      path: `/${id}/${action}`,
    });
  }
}
