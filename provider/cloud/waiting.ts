import { setTimeout as sleep } from 'node:timers/promises';
import { CloudError } from './errors';

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 2000;
const DEADLINE_MINUTES = 15;

export interface Wait<Operation> {
  /** What the operation is for, to follow "Could not". */
  purpose: string;
  isDone(operation: Operation): boolean;
  poll(operation: Operation): Promise<Operation>;
  /** Why a finished operation failed, if it did. */
  failure(operation: Operation): string | undefined;
  signal?: AbortSignal;
  deadlineMinutes?: number;
}

/** Follows an operation to its end. One that reports an error is still followed, since it may be rolling back. */
export async function finish<Operation>(started: Operation, wait: Wait<Operation>): Promise<Operation> {
  const { deadlineMinutes = DEADLINE_MINUTES } = wait;
  const deadline = Date.now() + deadlineMinutes * 60_000;
  let operation = started;
  for (
    let pauseMs = FIRST_PAUSE_MS;
    !wait.isDone(operation);
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)
  ) {
    if (Date.now() > deadline) {
      const message = `Could not ${wait.purpose}: the operation is still running after ${deadlineMinutes} minutes. Run again once it has ended.`;
      throw new CloudError('failed', message);
    }
    // An interruption cuts the pause short, and the poll then reports it.
    await sleep(pauseMs, undefined, { signal: wait.signal }).catch(() => undefined);
    operation = await wait.poll(operation);
  }
  const failure = wait.failure(operation);
  if (failure === undefined) return operation;
  throw new CloudError('failed', `Could not ${wait.purpose}: the operation failed: ${failure}`);
}
