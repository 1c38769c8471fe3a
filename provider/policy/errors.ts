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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
