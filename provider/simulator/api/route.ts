import type { CloudName } from '../../policy/model';
import type { Values } from '../../policy/records';
import type { Operation } from '../world/records';
import type { World } from '../world/world';
import type { Call, Reply } from './call';
import type { ErrorKind } from './errors';

/** A call, taken apart. */
export interface Input {
  call: Call;
  /** A member of the route's path, by the name in its braces. */
  param: (name: string) => string;
  query: URLSearchParams;
  body: unknown;
}

/** A change that has passed every check. Nothing has happened until `apply` runs. */
export interface Change extends Pick<Operation, 'type' | 'target' | 'targetId'> {
  /** The Yandex Cloud folder against whose quota it counts. */
  folder?: string;
  apply(): void;
  /** What the finished operation answers. */
  response?(): Values;
}

type Handler<Result> = (world: World, input: Input) => Result;

export type Route = {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** With `{name}` for each segment that varies. */
  path: string;
  permission?: string;
} & (
  | { read: Handler<unknown>; /** Holds the call while its operation runs. */ waits?: boolean }
  /** A cloud's write, which is answered with an operation. */
  | { plan: Handler<Change> }
  /** A write of the control API. */
  | { write: Handler<unknown> }
);

/** One of the APIs on the simulator's origin. */
export interface Api {
  routes: readonly Route[];
  refuse(kind: ErrorKind, message: string): Reply;
  /** The control API is no cloud: it has no operations, faults or permissions. */
  cloud?: CloudApi;
}

export interface CloudApi {
  name: CloudName;
  /** What makes a repeat of this request return the first operation. */
  requestKey(input: Input): string | undefined;
  renderOperation(operation: Operation): Values;
  /** Trims a reply to what the caller asked for. */
  trim?(reply: unknown, query: URLSearchParams): unknown;
}

const LONGEST_SEGMENT = 200;

export type Router = (
  method: string,
  path: string,
) => { route: Route; params: Record<string, string> } | undefined;

export function routerOf(routes: readonly Route[]): Router {
  const patterns = routes.map((route) => {
    // A colon belongs to a project's id, and anywhere else it starts a method's name.
    const source = route.path.replace(
      /\{(\w+)\}/g,
      (_, name: string) => `(?<${name}>[-\\w.${name === 'project' ? ':' : ''}]{1,${LONGEST_SEGMENT}})`,
    );
    return { route, pattern: new RegExp(`^${source}$`) };
  });
  return (method, path) => {
    for (const { route, pattern } of patterns) {
      const match = route.method === method && pattern.exec(path);
      if (match) return { route, params: match.groups ?? {} };
    }
    return undefined;
  };
}
