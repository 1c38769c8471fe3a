import { Backend } from '../../provider/backend';
import { startCloud } from '../../sdk/testing';

/** Never dialled: the transport answers. */
export const SIMULATOR = 'http://127.0.0.1:1';

export const json = (body, status = 200) => ({ status, body: JSON.stringify(body) });

export const failure = (code) => Object.assign(new Error(code), { code });

export const isWrite = ({ method, url }) => method !== 'GET' && !/\/wait$|\/sim\//.test(url);

/**
 * A fresh simulator for each test, and clients that reach it with no socket. `intercept` sees each request
 * first, and answers in the simulator's place unless it resolves to nothing.
 */
export function useWire() {
  const wire = {
    async transport(request) {
      wire.sent.push(request);
      const forward = () => wire.cloud.send(request);
      return (await wire.intercept(request, forward)) ?? forward();
    },
    connect: (options = {}) => new Backend({ simulator: SIMULATOR, transport: wire.transport, ...options }),
    bodiesWritten: () => wire.sent.filter(isWrite).map(({ body }) => JSON.parse(body)),
    /** Rewrites the JSON of the replies to matching requests. */
    rewrite(matches, edit) {
      wire.intercept = async (request, forward) =>
        matches(request) ? json(edit(JSON.parse((await forward()).body))) : undefined;
    },
  };
  beforeEach(async () => {
    Object.assign(wire, { cloud: await startCloud(), sent: [], intercept: () => undefined });
    wire.backend = wire.connect();
  });
  afterEach(() => wire.cloud.close());
  return wire;
}

/** Runs `work` on a clock that jumps to each timer, so that backing off takes no time. */
export async function hurried(work) {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  try {
    let isSettled = false;
    const result = work().finally(() => (isSettled = true));
    result.catch(() => undefined);
    while (!isSettled) {
      await new Promise(setImmediate);
      jest.advanceTimersToNextTimer();
    }
    return await result;
  } finally {
    jest.useRealTimers();
  }
}

export const CLOUDS = [
  {
    name: 'gce',
    machine: { machineType: 'n2-standard-4' },
    change: { onHostMaintenance: 'TERMINATE' },
    refusal: (status, message, reason = 'failed') =>
      json({ error: { code: status, message, errors: [{ reason }] } }, status),
  },
  {
    name: 'yandex',
    machine: { platformId: 'standard-v3' },
    change: { maintenancePolicy: 'RESTART' },
    refusal: (status, message) => json({ code: 9, message }, status),
  },
];
