/** The forms in which Compute Engine has been seen, or is said, to answer `upcoming-maintenance` when there is none. */
export const NOTHING_PENDING = {
  none: { status: 200, body: 'NONE' },
  'error-503': {
    status: 503,
    body: '{ "error": "no notifications have been received yet, try again later" }',
  },
  'type-none': { status: 200, body: '{"type":"NONE"}' },
  'quoted-none': { status: 200, body: '"NONE"' },
  empty: { status: 200, body: '' },
  'not-found': { status: 404, body: 'Not found.' },
} as const;

export type NothingPending = keyof typeof NOTHING_PENDING;
