/** A failure that the user can act on. Its message says what happened and what to do, and needs no stack. */
export class HostwardError extends Error {
  override name = 'HostwardError';
}

/** A value that cannot be read at all, as opposed to one that a rule forbids. */
export class InvalidValue extends HostwardError {
  constructor(
    readonly problem: string,
    readonly fix: string,
  ) {
    super(`${problem} ${fix}`);
  }
}

/** What `read` gives, or nothing if it meets a value that cannot be read. */
export function unlessInvalid<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidValue) return undefined;
    throw error;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
