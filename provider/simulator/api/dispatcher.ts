/** Takes a call to its route, past faults and permissions, and its result or refusal back to a reply. */
import { setTimeout as sleep } from 'node:timers/promises';
import { HostwardError, messageOf } from '../../policy/errors';
import { quote } from '../../policy/text';
import { CONTROL_API } from '../control/api';
import { GCE_API } from '../gce/api';
import type { World } from '../world/world';
import { YANDEX_API } from '../yandex/api';
import { MEBIBYTE, parseBody } from './body';
import type { Call, Reply } from './call';
import { ApiError } from './errors';
import { DroppedConnection, FaultDice } from './faults';
import { finishOverdue, nextOperationDue, operate } from './operations';
import { ReplyCache } from './reply-cache';
import { routerOf, type Api, type Change, type CloudApi, type Input, type Route, type Router } from './route';

const LONGEST_WAIT_MS = 1000;
const WAIT_STEP_MS = 10;

interface Mount {
  paths: RegExp;
  api: Api;
  find: Router;
  bodyLimitBytes: number;
}

const mount = (paths: RegExp, api: Api, bodyLimitBytes = MEBIBYTE): Mount => ({
  paths,
  api,
  find: routerOf(api.routes),
  bodyLimitBytes,
});

const ELSEWHERE = mount(/^/, GCE_API);
const MOUNTS = [
  mount(/^\/sim\//, CONTROL_API, 64 * MEBIBYTE),
  mount(/^\/(compute\/v1\/(?!projects\b)\w+|operations|iam)\b/, YANDEX_API),
];

export const mountOf = (path: string): Mount => MOUNTS.find(({ paths }) => paths.test(path)) ?? ELSEWHERE;

function splitUrl(url: string): { path: string; search: string } {
  const [, path = '', search = ''] = /^(?:https?:\/\/[^/?]*)?([^?]*)(.*)$/s.exec(url) ?? [];
  return { path: path.replace(/%3A/gi, ':'), search };
}

function resolve(call: Call): { route: Route; input: Input } {
  const { path, search } = splitUrl(call.url);
  const { find, bodyLimitBytes } = mountOf(path);
  const { route, params } = find(call.method, path) ?? {};
  if (!route)
    throw new ApiError('not-found', `The simulator does not serve ${quote(`${call.method} ${path}`)}.`);
  const body = parseBody(call.body, bodyLimitBytes);
  return {
    route,
    input: { call, param: (name) => params?.[name] ?? '', query: new URLSearchParams(search), body },
  };
}

export function refusal(api: Api, error: unknown): Reply {
  if (error instanceof ApiError) return api.refuse(error.kind, error.message);
  if (error instanceof HostwardError) return api.refuse('invalid', error.message);
  return api.refuse('internal', `The simulator failed: ${messageOf(error)}`);
}

const ok = (value: unknown): Reply => ({ status: 200, body: JSON.stringify(value) });

export class Dispatcher {
  /** To the clouds' APIs, through this process. */
  requestCount = 0;
  private readonly dice = new FaultDice();
  private readonly replies = new ReplyCache();

  constructor(private readonly world: World) {}

  /** Rejects only with `DroppedConnection`. */
  async send(call: Call): Promise<Reply> {
    const { path, search } = splitUrl(call.url);
    const { api, find } = mountOf(path);
    if (path === '/sim/stats' && call.method === 'GET') return ok({ requests: this.requestCount });
    if (!api.cloud) return this.answer(call);

    this.requestCount += 1;
    let state = this.world.read(() => this.world.state);
    if (state.faults.latencyMs) {
      await sleep(state.faults.latencyMs);
      state = this.world.read(() => this.world.state);
    }
    const fault = this.dice.roll(state, `${call.method} ${path}`);
    if (fault === 'drop-before') throw new DroppedConnection();

    const { route } = find(call.method, path) ?? {};
    const writes = route ? !('read' in route) : call.method !== 'GET';
    const { permission } = route ?? {};
    const isDenied = state.denied.some(
      (name) => name === permission || name === '*' || (name === 'writes' && writes),
    );
    let reply: Reply;
    if (fault === 'rate-limit') reply = api.refuse(fault, 'Rate limit exceeded.');
    else if (fault === 'unavailable') reply = api.refuse(fault, 'The service is currently unavailable.');
    else if (permission && isDenied)
      reply = api.refuse('denied', `Required '${permission}' permission for '${path}'.`);
    else if (route && 'waits' in route) reply = await this.answerWhenDone(call);
    else reply = (call.method === 'GET' && this.replies.get(state.version, call.url)) || this.answer(call);

    if (state.logsRequests) {
      this.world.log({
        method: call.method,
        path: path + search,
        body: loggedBody(call),
        writes,
        status: reply.status,
      });
    }
    if (fault === 'drop-after') throw new DroppedConnection();
    return reply;
  }

  /** Answers at once, with no fault, permission or log in the way. */
  answer(call: Call, { instantly = false } = {}): Reply {
    const { world } = this;
    const { api } = mountOf(splitUrl(call.url).path);
    try {
      const { route, input } = resolve(call);
      const dueAt = world.read(() => nextOperationDue(world));
      if (dueAt <= Date.now()) world.write(() => finishOverdue(world, (late) => this.plan(late)));
      const trimmed = (value: unknown): Reply => ok(api.cloud?.trim?.(value, input.query) ?? value);
      if ('read' in route) {
        return world.read(() => {
          const reply = trimmed(route.read(world, input));
          // A running operation changes the world with no write from anyone.
          const isSettled = nextOperationDue(world) === Infinity;
          if (api.cloud && call.method === 'GET' && isSettled)
            this.replies.put(world.state.version, call.url, reply);
          return reply;
        });
      }
      if ('write' in route) return world.write(() => ok(route.write(world, input)));
      const cloud = api.cloud as CloudApi;
      return world.write(() => {
        const faults = instantly ? {} : world.state.faults;
        return trimmed(
          cloud.renderOperation(operate(world, cloud, faults, input, () => route.plan(world, input))),
        );
      });
    } catch (error) {
      return refusal(api, error);
    }
  }

  /** Like the cloud, it may give up and return an operation that is still running. */
  private async answerWhenDone(call: Call): Promise<Reply> {
    for (let waited = 0; ; waited += WAIT_STEP_MS) {
      const reply = this.answer(call);
      if (waited >= LONGEST_WAIT_MS || !reply.body.includes('"status":"RUNNING"')) return reply;
      await sleep(WAIT_STEP_MS);
    }
  }

  private plan(call: Call): Change {
    const { route, input } = resolve(call);
    return (route as Extract<Route, { plan: unknown }>).plan(this.world, input);
  }
}

function loggedBody({ body }: Call): unknown {
  try {
    return body ? parseBody(body, MEBIBYTE) : undefined;
  } catch {
    return body?.slice(0, MEBIBYTE);
  }
}
