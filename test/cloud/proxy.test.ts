import { X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { selfSignedIdentity } from '../../provider/terraform/wire/certificate';
import { hostward, scratchDirectory } from '../support/process';
import { GOOGLE_KEY, listen, startStandIn, YANDEX_KEY } from './stand-in';

const PASSWORD = `Basic ${btoa('me:secret')}`;

let standIn, proxyHost, tunnels, directConnections, status;

beforeEach(async () => {
  standIn = await startStandIn(
    { name: 'web', machineType: 'n2-standard-4' },
    { name: 'db', platformId: 'standard-v3' },
  );
  const { key, certificate: der } = selfSignedIdentity();
  const certificate = new X509Certificate(der).toString();
  const NODE_EXTRA_CA_CERTS = path.join(scratchDirectory(), 'ca.pem');
  writeFileSync(NODE_EXTRA_CA_CERTS, certificate);
  [tunnels, directConnections] = [0, 0];

  const cloud = createTlsServer({ key, cert: certificate }, standIn.listener).on(
    'connection',
    () => directConnections++,
  );
  const port = await listen(cloud);
  const proxy = createServer().on('connect', ({ headers }, client) => {
    if (![undefined, PASSWORD].includes(headers['proxy-authorization']))
      return client.end('HTTP/1.1 407 No\r\n\r\n');
    tunnels++;
    directConnections--;
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(port, '127.0.0.1'), client, () => undefined);
  });
  proxyHost = `127.0.0.1:${await listen(proxy)}`;
  status = (env) =>
    hostward(['status', '--project', 'demo', '--folder', 'demo'], {
      env: { ...standIn.signedIn(`https://localhost:${port}`), NODE_EXTRA_CA_CERTS, ...env },
    });
});

const KEYS = {
  GOOGLE_OAUTH_ACCESS_TOKEN: '',
  GOOGLE_CREDENTIALS: JSON.stringify(GOOGLE_KEY),
  YC_SERVICE_ACCOUNT_KEY_FILE: JSON.stringify(YANDEX_KEY),
};

test.each([
  ['a URL with a password', () => ({ HTTPS_PROXY: `http://me:secret@${proxyHost}` })],
  ['a bare address, in lower case', () => ({ https_proxy: proxyHost })],
])('both clouds and their token services are reached through a proxy given as %s', async (_, env) => {
  expect(await status({ ...KEYS, ...env() })).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringContaining('2 VMs'),
  });
  expect(tunnels).toBeGreaterThan(0);
  expect(directConnections).toBe(0);
});

test('NO_PROXY is honoured', async () => {
  expect(await status({ ...KEYS, HTTPS_PROXY: `http://${proxyHost}`, NO_PROXY: 'localhost' })).toMatchObject({
    code: 0,
  });
  expect(tunnels).toBe(0);
});

test.each([
  ['refuses', () => `http://me:wrong-secret@${proxyHost}`, /407.*check the endpoint and the proxy/],
  ['is no URL', () => 'http://me:secret@', /HTTPS_PROXY must be a URL/],
])('a proxy that %s is named as the cause, and its password is not', async (_, setting, message) => {
  const { code, output } = await status({ HTTPS_PROXY: setting() });
  expect({ code, output }).toEqual({ code: 2, output: expect.stringMatching(message) });
  expect(output).not.toContain('secret');
  expect(standIn.used).toEqual([]);
});
