/** The control API: what no cloud lets anyone do. `SimulatorControl` is its client. */
import * as z from 'zod/mini';
import { parseDuration } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import { either, quote } from '../../policy/text';
import { expectShape } from '../api/body';
import type { ErrorKind } from '../api/errors';
import type { Api, Input } from '../api/route';
import { GCE_API } from '../gce/api';
import { overviewOf } from '../page/overview';
import { guestViewOf } from '../metadata/tree';
import { fireAt, fireAtAll } from '../world/events';
import { advance } from '../world/clock';
import type { Vm } from '../world/records';
import type { World } from '../world/world';
import { YANDEX_API } from '../yandex/api';
import { EVENT_KINDS, type Fired } from './contract';
import { loadFleet } from './fleet';
import { aftermathOf, clockOf, findVm, timelineOf, viewOf } from './views';

const PERMISSIONS = [...GCE_API.routes, ...YANDEX_API.routes].flatMap(({ permission }) => permission ?? []);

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
  denied: z.optional(z.array(z.enum(['*', 'writes', ...PERMISSIONS]))),
  logsRequests: z.optional(z.boolean()),
});

const ADVANCE = z.strictObject({ duration: z.union([z.number(), z.string()]) });
const EVENT = z.strictObject({ kind: z.string(), vm: z.optional(z.string()), all: z.optional(z.boolean()) });

function fireEvent(world: World, body: unknown): Fired {
  const { kind: word, vm, all = false } = expectShape(EVENT, body);
  const kind = EVENT_KINDS.find((known) => known === word);
  if (!kind) throw new HostwardError(`${quote(word)} is not an event. Give ${either(EVENT_KINDS)}.`);
  if (all === (vm !== undefined)) throw new HostwardError('Give either one VM or all of them.');
  const hits = vm === undefined ? fireAtAll(world, kind) : fireAt(world, findVm(world, vm), kind);
  return { ...hits, ...aftermathOf(world) };
}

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
    { method: 'POST', path: '/sim/events', write: (world, { body }) => fireEvent(world, body) },
    {
      method: 'POST',
      path: '/sim/advance',
      write(world, { body }) {
        advance(world, parseDuration(expectShape(ADVANCE, body).duration));
        return aftermathOf(world);
      },
    },
    { method: 'GET', path: '/sim/guest', read: (world, input) => guestViewOf(world, vmOf(world, input)) },
    {
      method: 'POST',
      path: '/sim/watching',
      write(world, input) {
        world.save({ ...vmOf(world, input), watching: true });
        return {};
      },
    },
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
