import { expectUuid } from '../api/body';
import type { ErrorKind } from '../api/errors';
import type { Api } from '../api/route';
import { textId } from '../world/chance';
import { INSTANCE_ROUTES } from './instances';
import { MAINTENANCE_ROUTES } from './maintenance';
import { packed, renderOperation } from './render';

const ERRORS: Record<ErrorKind, [status: number, grpcCode: number]> = {
  invalid: [400, 3],
  'too-large': [400, 3],
  precondition: [400, 9],
  denied: [403, 7],
  'not-found': [404, 5],
  exists: [409, 6],
  stale: [409, 10],
  'rate-limit': [429, 8],
  internal: [500, 13],
  unavailable: [503, 14],
};

export const YANDEX_API: Api = {
  routes: [...INSTANCE_ROUTES, ...MAINTENANCE_ROUTES],
  refuse(kind, message) {
    const [status, code] = ERRORS[kind];
    const details = [packed('google.rpc.RequestInfo', { requestId: textId(code, message) })];
    return { status, body: JSON.stringify({ code, message, details }) };
  },
  cloud: {
    name: 'yandex',
    requestKey: ({ call }) => expectUuid('Idempotency-Key', call.headers?.['idempotency-key']),
    renderOperation,
  },
};
