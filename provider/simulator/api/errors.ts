import { HostwardError } from '../../policy/errors';

/** Each API has its own status and its own words for these. */
export type ErrorKind =
  | 'invalid'
  | 'precondition'
  | 'too-large'
  | 'denied'
  | 'not-found'
  | 'exists'
  | 'stale'
  | 'rate-limit'
  | 'internal'
  | 'unavailable';

export class ApiError extends HostwardError {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}
