import { HostwardError, InvalidValue } from '../policy/errors';

export type CloudErrorKind =
  /** No credentials were found anywhere. */
  | 'no-credentials'
  /** Credentials were found, but are unreadable or were turned down. */
  | 'bad-credentials'
  | 'denied'
  | 'not-found'
  /** A rate limit, a server's failure or a dropped connection: the only kind that is retried. */
  | 'transient'
  | 'unreachable'
  | 'refused'
  | 'failed';

export class CloudError extends HostwardError {
  constructor(
    readonly kind: CloudErrorKind,
    message: string,
  ) {
    super(message);
  }
}

export const isCloudError = (error: unknown, ...kinds: CloudErrorKind[]): error is CloudError =>
  error instanceof CloudError && kinds.includes(error.kind);

/** Reads what a cloud says of a VM, so that a value which hostward does not know is told with the VM's name. */
export function interpret<T>(id: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error;
    throw new CloudError('failed', `Could not read VM ${id}: ${error.problem} A newer hostward may know it.`);
  }
}

/** Resolves to nothing if `work` fails in one of these ways. */
export async function unless<T>(kinds: CloudErrorKind[], work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (isCloudError(error, ...kinds)) return undefined;
    throw error;
  }
}
