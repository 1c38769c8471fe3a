import { JSON_HEADERS, type Call, type Reply } from './api/call';
import { Dispatcher } from './api/dispatcher';
import { hasLmdbStore, openLmdbStore } from './store/lmdb';
import { MemoryStore } from './store/memory';
import type { Store } from './store/store';
import { holdsWorld, World } from './world/world';

/** Both clouds' REST APIs and the control API, on one origin and with no socket. */
export interface Simulator {
  /** Rejects only where a fault drops the connection, with the code ECONNRESET. */
  send(call: Call): Promise<Reply>;
  /** `send`, for the clients of the Fetch API. */
  fetch(request: Request): Promise<Response>;
  /** As someone else would: past faults and permissions, and out of the log. */
  sendFromOutside(call: Call): Reply;
  close(): Promise<void>;
}

function simulatorOn(store: Store, seed?: number): Simulator {
  const dispatcher = new Dispatcher(new World(store, seed));
  return {
    send: (call) => dispatcher.send(call),
    async fetch(request) {
      const { method, url } = request;
      const call = { method, url, headers: Object.fromEntries(request.headers), body: await request.text() };
      const { body, status, headers = JSON_HEADERS } = await dispatcher.send(call);
      return new Response(body, { status, headers });
    },
    sendFromOutside: (call) => dispatcher.answer(call, { instantly: true }),
    close: () => store.close(),
  };
}

/** The simulator whose state is in `directory`, or a new one there. `seed` must be the one that it was created with. */
export const openSimulator = (directory: string, seed?: number): Simulator =>
  simulatorOn(openLmdbStore(directory), seed);

/** Creates nothing: a store that was emptied must not pass for a cloud whose VMs are all gone. */
export function findSimulator(directory: string): Simulator | undefined {
  if (!hasLmdbStore(directory)) return undefined;
  const store = openLmdbStore(directory);
  if (holdsWorld(store)) return simulatorOn(store);
  void store.close();
  return undefined;
}

/** A simulator that no other process sees, and that leaves nothing behind. */
export const memorySimulator = (seed?: number): Simulator => simulatorOn(new MemoryStore(), seed);
