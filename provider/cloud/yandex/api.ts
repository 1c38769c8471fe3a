import { randomUUID } from 'node:crypto';
import type { Values } from '../../policy/records';
import { instancePath } from '../../policy/yandex/vm-id';
import { Rest, type Call, type Connection } from '../rest';
import { finish } from '../waiting';
import { describeStatus, OPERATION, YANDEX_CLOUD, type Operation } from './replies';

export const VIEWER = 'the role compute.viewer';
const EDITOR = 'the role compute.editor';
export const PAGE_SIZE = '1000';

type Write = Pick<Call<unknown>, 'purpose' | 'path' | 'body' | 'method'> & { deadlineMinutes?: number };

export type YandexWrite = Write & { method?: 'POST' | 'DELETE' };

/** Yandex Cloud's REST API. Its services have hosts of their own, but paths that tell them apart. */
export class YandexApi extends Rest {
  constructor(connection: Connection) {
    super(YANDEX_CLOUD, connection);
  }

  /** Sends a write, at most once in effect, and waits for it to succeed. */
  operate(write: YandexWrite): Promise<Operation> {
    return this.carryOut({ method: 'POST', ...write });
  }

  /**
   * Sets the masked fields of a VM, and clears those that `values` lacks. This is the only PATCH, and its
   * mask cannot be empty: without one the cloud resets every field, labels and metadata included.
   */
  update(id: string, mask: readonly [string, ...string[]], values: Values): Promise<Operation> {
    const body = { ...values, updateMask: mask.join(',') };
    return this.carryOut({ purpose: `update VM ${id}`, method: 'PATCH', path: instancePath(id), body });
  }

  /** Calls one of a VM's own methods, such as `stop`. */
  act(id: string, action: string, deadlineMinutes?: number): Promise<Operation> {
    return this.operate({
      purpose: `call ${action} on VM ${id}`,
      path: `${instancePath(id)}:${action}`,
      deadlineMinutes,
    });
  }

  private async carryOut({ deadlineMinutes, ...write }: Write): Promise<Operation> {
    const headers = { 'idempotency-key': randomUUID() };
    return finish(await this.call({ ...write, permission: EDITOR, headers, reply: OPERATION }), {
      purpose: write.purpose,
      deadlineMinutes,
      signal: this.connection.signal,
      isDone: ({ done }) => done === true,
      failure: ({ error }) => error && describeStatus(error),
      poll: ({ id }) =>
        this.call({
          purpose: `wait for the operation to ${write.purpose}`,
          permission: VIEWER,
          path: `/operations/${encodeURIComponent(id)}`,
          reply: OPERATION,
        }),
    });
  }
}
