import { httpTransport } from '../../provider/cloud/http-transport';
import { INSTANCES, newCloud, ZONE } from './support';

const VM = `${ZONE}/instances/vm`;

let cloud;
beforeEach(async () => {
  cloud = await newCloud({ serve: true });
  await cloud.addVm({ name: 'vm', machineType: 'n2-standard-4' });
});

async function request(method, path, { headers = {}, body = undefined } = {}) {
  const reply = await httpTransport({ method, url: cloud.url + path, headers, body, timeoutMs: 30_000 });
  return { status: reply.status, body: JSON.parse(reply.body) };
}

test('binds to loopback, and refuses a foreign Host or Origin', async () => {
  expect(cloud.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const foreign = [
    { host: 'example.com' },
    { host: 'localhost.example.com' },
    { origin: 'http://example.com' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ];
  for (const headers of foreign) {
    expect((await request('POST', `${VM}/stop`, { headers })).status).toBe(403);
    expect((await request('GET', '/sim/vms', { headers })).status).toBe(403);
  }
  expect(await request('GET', VM, { headers: { origin: cloud.url } })).toMatchObject({
    body: { status: 'RUNNING' },
  });
});

test('caps the size of a body', async () => {
  const body = JSON.stringify({ labels: 'x'.repeat(2 ** 20) });
  expect(await request('POST', `${VM}/setLabels`, { body })).toMatchObject({
    status: 413,
    body: { error: { code: 413 } },
  });
  expect(await request('POST', INSTANCES, { body })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('1 MiB') },
  });
});

test("counts the requests to the clouds' APIs, and no others", async () => {
  await request('GET', VM);
  await request('GET', `${INSTANCES}/none`);
  await request('GET', '/sim/clock');
  expect((await request('GET', '/sim/stats')).body).toEqual({ requests: 2 });
});

test('really drops a connection', async () => {
  await cloud.setFaults({ dropRate: 1 });
  await expect(request('GET', VM)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('its revision grows with a change, and not with a read or an idle clock', async () => {
  const revision = async () => (await request('GET', '/sim/clock')).body.revision;
  const before = await revision();
  await request('GET', VM);
  await cloud.advance('1h');
  expect(await revision()).toBe(before);
  await request('POST', `${VM}/stop`);
  expect(await revision()).toBeGreaterThan(before);
  expect((await request('GET', VM)).body.status).toBe('TERMINATED');
});
