import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Backend } from '../../provider/backend';
import { yandexAuthorization } from '../../provider/cloud/yandex/credentials';
import { scratchDirectory } from '../support/process';
import { startStandIn, strangersPem, YANDEX_KEY } from './stand-in';
import { hurried, json } from './support';

const MINUTE_MS = 60_000;
const KEY_TEXT = JSON.stringify(YANDEX_KEY, null, 2);
const WITH_KEY = { YC_SERVICE_ACCOUNT_KEY_FILE: KEY_TEXT };

let standIn;
beforeEach(async () => (standIn = await startStandIn({ name: 'db', platformId: 'standard-v3' })));
afterEach(() => jest.useRealTimers());

function reader(env, transport = undefined) {
  const { yandex } = new Backend({ env: { ...standIn.settings(), ...env }, transport });
  return async () => (await yandex.get(standIn.ids[0])).name;
}

function saved(bytes) {
  const file = path.join(scratchDirectory(), 'my key.json');
  writeFileSync(file, bytes);
  return file;
}

/** Moves the date, and leaves timers real. */
function pass(minutes) {
  const doNotFake = ['nextTick', 'queueMicrotask', 'setImmediate', 'setTimeout', 'clearTimeout'];
  jest.useFakeTimers({ doNotFake, now: Date.now() + minutes * MINUTE_MS });
}

test.each([
  ['an IAM token', () => ({ YC_TOKEN: `${standIn.issue()}\r\n` })],
  ['an OAuth token', () => ({ YC_TOKEN: 'y0_secret' })],
  ["the VM's own account", () => ({ GCE_METADATA_HOST: standIn.host, YC_TOKEN: '' })],
  ['a key, before a token', () => ({ ...WITH_KEY, YC_TOKEN: 't1.stale.token' })],
  ['a key file', () => ({ YC_SERVICE_ACCOUNT_KEY_FILE: saved(KEY_TEXT) })],
  [
    'a key file from Notepad',
    () => ({
      YC_SERVICE_ACCOUNT_KEY_FILE: saved(
        `\ufeff${KEY_TEXT.replace(/\\n/g, '\\r\\n').replace(/\n/g, '\r\n')}`,
      ),
    }),
  ],
  [
    'a key file from PowerShell',
    () => ({ YC_SERVICE_ACCOUNT_KEY_FILE: saved(Buffer.from(`\ufeff${KEY_TEXT}`, 'utf16le')) }),
  ],
])('signs in once for many calls, with %s', async (_, env) => {
  const read = reader(env());
  expect(await Promise.all([read(), read(), read()])).toEqual(['db', 'db', 'db']);
  expect(standIn.issued.size).toBe(1);
});

test.each([
  [12 * 60, 60],
  [10, 5],
])('renews a token that lives %i minutes after %i', async (lifetime, minutes) => {
  standIn.lifetimeSeconds = lifetime * 60;
  const read = reader(WITH_KEY);
  await read();
  pass(minutes - 1);
  await read();
  pass(2);
  await Promise.all([read(), read()]);
  const [first, second, ...more] = standIn.issued.keys();
  expect([standIn.used, more]).toEqual([[first, first, second, second], []]);
});

describe.each([
  ['a key', () => WITH_KEY],
  ["the VM's own account", () => ({ GCE_METADATA_HOST: standIn.host })],
])('with %s', (_, env) => {
  const refused = json({ code: 3, message: 'Not now' }, 400);

  test('a failed renewal leaves the old token in use while that lasts, and is tried again', async () => {
    const read = reader(env());
    await read();
    pass(40);
    standIn.tokenFailures.push(refused);
    expect(await read()).toBe('db');
    expect(standIn.issued.size).toBe(1);
    pass(30);
    standIn.tokenFailures.push(refused);
    await expect(read()).rejects.toThrow();
    expect(await read()).toBe('db');
    expect(standIn.issued.size).toBe(2);
  });

  test('a token service that fails for a moment is asked again', async () => {
    standIn.tokenFailures.push(json({}, 503), json({}, 429));
    expect(await reader(env())()).toBe('db');
  });
});

test('a token service that stays down is not blamed on the key, nor retried twice over', async () => {
  standIn.tokenFailures = Array(12).fill(json({}, 503));
  const read = reader(WITH_KEY, standIn.transport);
  await expect(hurried(read)).rejects.toMatchObject({
    kind: 'unreachable',
    message: expect.stringMatching(/IAM token.*503/),
  });
  expect(await read()).toBe('db');
});

test('with no credentials, the metadata service is asked once', async () => {
  const transport = jest.fn(async () => json({}, 404));
  const read = reader({}, transport);
  await expect(read()).rejects.toMatchObject({ kind: 'no-credentials' });
  await expect(read()).rejects.toThrow(/Set YC_TOKEN/);
  expect(transport.mock.calls).toMatchObject([[{ direct: true, timeoutMs: 2000 }]]);
});

const keyWith = (private_key) => JSON.stringify({ ...YANDEX_KEY, private_key });

test.each([
  ['YC_TOKEN', () => 't1.secret.expired', /401: Bad token \[token\]\. Renew YC_TOKEN/],
  ['YC_TOKEN', () => 'y0_secret_revoked', /IAM token.*Bad credential \[token\]\./],
  ['YC_TOKEN', () => '"t1.secret.quoted"', /YC_TOKEN is not a token/],
  ['YC_SERVICE_ACCOUNT_KEY_FILE', () => keyWith(strangersPem()), /Bad credential \[token\]\./],
  ['YC_SERVICE_ACCOUNT_KEY_FILE', () => keyWith('secret'), /private_key .* is damaged/],
  ['YC_SERVICE_ACCOUNT_KEY_FILE', () => '{"private_key": secret', /is not a JSON key/],
  ['YC_SERVICE_ACCOUNT_KEY_FILE', () => 'secret-in-base64', /cannot be read: no such file/],
  ['YC_SERVICE_ACCOUNT_KEY_FILE', () => saved(' '.repeat(2 ** 20 + 1)), /larger than the limit of 1 MiB/],
])('a bad %s gets its cause, and no secret is repeated (%#)', async (name, value, message) => {
  const error = await reader({ [name]: value() })().catch((thrown) => thrown);
  expect(error).toMatchObject({ kind: 'bad-credentials', message: expect.stringMatching(message) });
  expect(error.message).not.toMatch(/secret|eyJ/);
});

describe('the host of a request', () => {
  // With an IAM token, to authorize sends nothing.
  const hostOf = async (env, requestPath) =>
    (await yandexAuthorization({ YC_TOKEN: 't1.a.b', ...env }, jest.fn())(requestPath)).baseUrl;

  test("is its service's, in the region of YC_ENDPOINT", async () => {
    expect(await hostOf({}, '/compute/v1/instances')).toBe('https://compute.api.cloud.yandex.net');
    expect(await hostOf({}, '/operations/x')).toBe('https://operation.api.cloud.yandex.net');
    expect(await hostOf({ YC_ENDPOINT: 'api.yandexcloud.kz:443' }, '/compute/v1/instances')).toBe(
      'https://compute.api.yandexcloud.kz',
    );
  });

  test('is never the default one when another was meant, nor one without TLS', async () => {
    await expect(hostOf({ YC_ENDPOINT: 'localhost:4443' }, '/compute')).rejects.toThrow(
      /YC_ENDPOINT must be/,
    );
    await expect(hostOf({ HOSTWARD_YANDEX_ENDPOINT: 'http://gateway.invalid' }, '/compute')).rejects.toThrow(
      /must be an https URL/,
    );
  });
});
