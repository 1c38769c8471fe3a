import { expectUuid } from '../api/body';
import type { ErrorKind } from '../api/errors';
import type { Api } from '../api/route';
import { selectFields } from './fields';
import { INSTANCE_ROUTES } from './instances';
import { LIST_ROUTES } from './lists';
import { LOG_ROUTE } from './logging';
import { MAINTENANCE_ROUTES } from './maintenance';
import { NODE_GROUP_ROUTES } from './node-groups';
import { renderOperation } from './render';
import { ZONE_ROUTES } from './zone';

const ERRORS: Record<ErrorKind, [status: number, reason: string]> = {
  invalid: [400, 'invalid'],
  precondition: [400, 'badRequest'],
  denied: [403, 'forbidden'],
  'rate-limit': [403, 'rateLimitExceeded'],
  'not-found': [404, 'notFound'],
  exists: [409, 'alreadyExists'],
  stale: [412, 'conditionNotMet'],
  'too-large': [413, 'requestTooLarge'],
  internal: [500, 'internalError'],
  unavailable: [503, 'backendError'],
};

export const GCE_API: Api = {
  routes: [
    ...INSTANCE_ROUTES,
    ...LIST_ROUTES,
    ...ZONE_ROUTES,
    ...NODE_GROUP_ROUTES,
    ...MAINTENANCE_ROUTES,
    LOG_ROUTE,
  ],
  refuse(kind, message) {
    const [code, reason] = ERRORS[kind];
    const error = { code, message, errors: [{ message, domain: 'global', reason }] };
    return { status: code, body: JSON.stringify({ error }) };
  },
  cloud: {
    name: 'gce',
    requestKey: ({ query }) => expectUuid('requestId', query.get('requestId')),
    renderOperation,
    trim: (reply, query) => selectFields(reply, query.get('fields')),
  },
};
