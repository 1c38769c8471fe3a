import { once } from 'node:events';
import { createServer } from 'node:http';
import { httpTransport } from '../../provider/cloud/http-transport';
import { CLOUDS, failure, hurried, isWrite, json, useWire } from './support';

const wire = useWire();

describe.each(CLOUDS)('a call to $name', ({ name, machine, change, refusal }) => {
  let id;
  beforeEach(async () => (id = await wire.cloud.addVm({ name: 'web', ...machine })));

  const get = () => hurried(() => wire.backend[name].get(id));
  function failFirst(count, answer) {
    wire.intercept = () => {
      if (wire.sent.length > count) return undefined;
      if (answer instanceof Error) throw answer;
      return answer;
    };
  }

  test.each([
    ...[429, 500, 502, 503, 504].map((status) => [status, refusal(status, 'Later')]),
    ["a gateway's own 502", { status: 502, body: '<html>' }],
    ...['ECONNRESET', 'EPIPE', 'ETIMEDOUT'].map((code) => [code, failure(code)]),
    ...(name === 'gce' ? [['403 rateLimitExceeded', refusal(403, 'Slow down', 'rateLimitExceeded')]] : []),
  ])('is retried after %s', async (_, answer) => {
    failFirst(3, answer);
    expect(await get()).toMatchObject({ id });
    expect(wire.sent).toHaveLength(4);
  });

  test.each([
    ['400', refusal(400, 'Bad'), 'refused', /400: Bad\.$/],
    ['401', refusal(401, 'Who'), 'bad-credentials', /Renew/],
    [
      '403',
      refusal(403, 'No', 'quotaExceeded'),
      'denied',
      /needs (compute.instances.get|the role compute.viewer)/,
    ],
    ['409', refusal(409, 'Busy'), 'refused', /Busy/],
    ['a redirection', { status: 302, body: '' }, 'unreachable', /check the endpoint/],
    ["a proxy's 403", { status: 403, body: 'Blocked' }, 'unreachable', /the proxy/],
    ['a foreign 404', { status: 404, body: '<html>' }, 'unreachable', /check the endpoint/],
    [
      'a foreign 404 in JSON',
      json({ code: 404, message: 'No route' }, 404),
      'unreachable',
      /check the endpoint/,
    ],
    ['a foreign 200', { status: 200, body: '<html>' }, 'failed', /the reply is not/],
    ...['ECONNREFUSED', 'ENOTFOUND', 'CERT_HAS_EXPIRED'].map((code) => [
      code,
      failure(code),
      'unreachable',
      /did not answer/,
    ]),
  ])('fails at once on %s, and names the VM', async (_, answer, kind, message) => {
    failFirst(1, answer);
    const error = await get().catch((thrown) => thrown);
    expect(error).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(error.message).toContain(id);
    expect(wire.sent).toHaveLength(1);
  });

  test("takes the cloud's own 404 for a VM that is gone", async () => {
    await wire.cloud.delete(id);
    expect(await get()).toBeUndefined();
  });

  test('backs off with jitter, outlasts a minute of throttling, and then gives up', async () => {
    const runs = [[], []];
    for (const times of runs) {
      wire.intercept = () => (times.push(Date.now()), refusal(429, 'Later'));
      await expect(get()).rejects.toThrow(/429: Later\. Try again later/);
      expect(times).toHaveLength(12);
      expect(times.at(-1) - times[0]).toBeGreaterThan(60_000);
    }
    const [first, second] = runs.map((times) => times.slice(1).map((time, index) => time - times[index]));
    expect(first).toEqual(first.toSorted((a, b) => a - b));
    expect(first).not.toEqual(second);
  });

  test('repeats a write under its own key, so that a lost reply doubles nothing', async () => {
    const keyOf = ({ url, headers }) =>
      new URL(url).searchParams.get('requestId') ?? headers['idempotency-key'];
    const other = await wire.cloud.addVm({ name: 'other', ...machine });
    wire.intercept = async (request, forward) => {
      if (!isWrite(request) || wire.sent.filter(isWrite).length > 1) return undefined;
      await forward();
      throw failure('ECONNRESET');
    };
    for (const vm of [id, other]) await hurried(() => wire.backend[name].setPolicy(vm, () => change));

    const [lost, repeated, next] = wire.sent.filter(isWrite).map(keyOf);
    expect(lost).toMatch(/^[-0-9a-f]{36}$/);
    expect(repeated).toBe(lost);
    expect(next).not.toBe(lost);
    expect((await wire.cloud.timeline(id)).map(({ kind }) => kind)).toEqual(['created', 'updated']);
    for (const { timeoutMs } of wire.sent) expect(timeoutMs).toBe(30_000);
  });

  test('sends nothing more once the run is interrupted', async () => {
    const run = new AbortController();
    const written = wire.connect({ signal: run.signal })[name].setPolicy(id, () => (run.abort(), change));
    await expect(written).rejects.toThrow(/interrupted/);
    expect(wire.sent.filter(isWrite)).toEqual([]);
  });
});

describe('over HTTP', () => {
  test.each([
    ['never answers', () => undefined, 'ETIMEDOUT'],
    ['stalls halfway', (reply) => reply.write('{'), 'ETIMEDOUT'],
    ['hangs up', (reply) => reply.destroy(), 'ECONNRESET'],
    ['hangs up halfway', (reply) => reply.write('{', () => reply.destroy()), 'ECONNRESET'],
  ])('a server that %s counts as a dropped connection', async (_, answer, code) => {
    const server = createServer((_request, reply) => answer(reply)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}/`;
    const timeoutMs = code === 'ETIMEDOUT' ? 100 : 30_000;
    await expect(httpTransport({ method: 'GET', url, headers: {}, timeoutMs })).rejects.toMatchObject({
      code,
    });
    server.close();
  });
});
