/** The control API: what no cloud lets anyone do. `SimulatorControl` is its client. */
import * as z from 'zod/mini';
import { expectShape } from '../api/body';
import type { ErrorKind } from '../api/errors';
import type { Api, Input } from '../api/route';
import { overviewOf } from '../page/overview';
import type { Vm } from '../world/records';
import type { World } from '../world/world';
import { loadFleet } from './fleet';
import { clockOf, findVm, timelineOf, viewOf } from './views';

const STATUSES: Partial<Record<ErrorKind, number>> = {
  denied: 403,
  'not-found': 404,
  'too-large': 413,
  internal: 500,
};

const rate = z.optional(z.number().check(z.gte(0), z.lte(1)));
const milliseconds = z.optional(z.int().check(z.gte(0), z.lte(600_000)));

const SETTINGS = z.strictObject({
  faults: z.optional(
    z.strictObject({
      latencyMs: milliseconds,
      rateLimitRate: rate,
      serverErrorRate: rate,
      dropRate: rate,
      operationMs: milliseconds,
      failedOperationRate: rate,
    }),
  ),
  denied: z.optional(z.array(z.string())),
  logsRequests: z.optional(z.boolean()),
});

const vmOf = (world: World, { query }: Input): Vm => findVm(world, query.get('vm') ?? '');

export const CONTROL_API: Api = {
  refuse: (kind, message) => ({
    status: STATUSES[kind] ?? 400,
    body: JSON.stringify({ error: { message } }),
  }),
  routes: [
    { method: 'GET', path: '/sim/clock', read: clockOf },
    {
      method: 'GET',
      path: '/sim/vms',
      read: (world) => ({
        ...clockOf(world),
        vms: Array.from(world.vms.entries(), ([, vm]) => viewOf(world, vm)),
      }),
    },
    { method: 'POST', path: '/sim/vms', write: (world, { body }) => ({ ids: loadFleet(world, body) }) },
    { method: 'GET', path: '/sim/vm', read: (world, input) => viewOf(world, vmOf(world, input)) },
    {
      method: 'GET',
      path: '/sim/timeline',
      read: (world, input) => ({ entries: timelineOf(world, vmOf(world, input).uid) }),
    },
    { method: 'GET', path: '/sim/overview', read: overviewOf },
    { method: 'GET', path: '/sim/outbox', read: (world) => ({ emails: world.outbox.rows() }) },
    { method: 'GET', path: '/sim/requests', read: (world) => ({ requests: world.requests.rows() }) },
    {
      method: 'DELETE',
      path: '/sim/requests',
      write(world) {
        world.requests.clear();
        return {};
      },
    },
    {
      method: 'PATCH',
      path: '/sim/settings',
      write(world, { body }) {
        const { faults, denied, logsRequests } = Object.assign(world.state, expectShape(SETTINGS, body));
        return { faults, denied, logsRequests };
      },
    },
  ],
};
