/** Google's library imports in a way that jest's sandbox forbids, so these cases run the command line. */
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { googleAuthorization } from '../../provider/cloud/gce/credentials';
import { hostward, scratchDirectory } from '../support/process';
import { GOOGLE_KEY, GOOGLE_USER, startStandIn, strangersPem } from './stand-in';
import { json } from './support';

const ADC = 'application_default_credentials.json';
const KEY_TEXT = JSON.stringify(GOOGLE_KEY);

let standIn;
beforeEach(async () => (standIn = await startStandIn({ name: 'web', machineType: 'n2-standard-4' })));

/** Two requests, one after the other. */
const history = (env) => hostward(['history', standIn.ids[0]], { env: { ...standIn.settings(), ...env } });

const federation = () => ({
  type: 'external_account',
  audience: 'pool',
  subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
  token_url: `${standIn.origin}/sts`,
  credential_source: {
    url: `${standIn.origin}/ci-identity`,
    format: { type: 'json', subject_token_field_name: 'value' },
  },
});

function directoryWith(name, content) {
  const directory = scratchDirectory();
  mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
  writeFileSync(path.join(directory, name), content);
  return directory;
}

test.each([
  ['an access token', () => ({ GOOGLE_OAUTH_ACCESS_TOKEN: standIn.issue(), GOOGLE_CREDENTIALS: '{' })],
  ['a key', () => ({ GOOGLE_CREDENTIALS: KEY_TEXT })],
  [
    'a key file from Notepad, under ~',
    () => ({
      HOME: directoryWith('key.json', `\ufeff${KEY_TEXT}\r\n`),
      GOOGLE_APPLICATION_CREDENTIALS: '~/key.json',
    }),
  ],
  ["gcloud's login", () => ({ CLOUDSDK_CONFIG: directoryWith(ADC, JSON.stringify(GOOGLE_USER)) })],
  ['workload identity federation', () => ({ GOOGLE_CREDENTIALS: JSON.stringify(federation()) })],
  ["the VM's own account", () => ({ GCE_METADATA_HOST: standIn.host })],
])('signs in once for a run, with %s', async (_, env) => {
  expect(await history(env())).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/^No host events/),
  });
  const [token, ...more] = standIn.issued.keys();
  expect([standIn.used, more]).toEqual([[token, token], []]);
});

test('renews a token that is about to expire, past a token service that fails for a while', async () => {
  standIn.lifetimeSeconds = 60;
  // More than the library itself retries.
  standIn.tokenFailures.push(undefined, ...Array(4).fill(json({}, 503)));
  expect(await history({ GOOGLE_CREDENTIALS: KEY_TEXT })).toMatchObject({ code: 0, stderr: '' });
  expect(new Set(standIn.used).size).toBe(2);
  expect(standIn.tokenFailures).toEqual([]);
});

test('a key of another universe signs its own tokens, and must agree with the setting', async () => {
  const env = { GOOGLE_CREDENTIALS: JSON.stringify({ ...GOOGLE_KEY, universe_domain: 's3nsapis.fr' }) };
  expect(await history(env)).toMatchObject({ code: 0, stderr: '' });
  expect([standIn.issued.size, standIn.used.length]).toEqual([0, 2]);

  const { stderr } = await history({ ...env, GOOGLE_CLOUD_UNIVERSE_DOMAIN: 'googleapis.com' });
  expect(stderr).toMatch(/the credentials belong to s3nsapis.fr/);
  expect(standIn.used).toHaveLength(2);
});

test.each([
  ['an expired token', () => ({ GOOGLE_OAUTH_ACCESS_TOKEN: 'secret' }), /401: Bad token \[token\]\. Renew/],
  [
    'a revoked key',
    () => ({ GOOGLE_CREDENTIALS: JSON.stringify({ ...GOOGLE_KEY, private_key: strangersPem() }) }),
    /400 invalid_grant\. Renew/,
  ],
  [
    'a revoked login',
    () => ({ GOOGLE_CREDENTIALS: JSON.stringify({ ...GOOGLE_USER, refresh_token: 'secret' }) }),
    /400 invalid_grant\. Renew/,
  ],
  ['a damaged login', () => ({ CLOUDSDK_CONFIG: directoryWith(ADC, '{"a": secret') }), /are damaged/],
  [
    'a token service that is not there',
    () => ({ GOOGLE_CREDENTIALS: KEY_TEXT, CLOUDSDK_AUTH_TOKEN_HOST: 'http://127.0.0.1:1/token' }),
    /127.0.0.1:1 did not answer \(connect ECONNREFUSED/,
  ],
])('%s gets its cause, and no secret is repeated', async (_, env, message) => {
  const { code, output } = await history(env());
  expect({ code, output }).toEqual({ code: 2, output: expect.stringMatching(message) });
  expect(output).not.toMatch(/secret|eyJ|\n\s+at /);
});

test("a developer's own login never reaches a test", async () => {
  const HOME = directoryWith(`.config/gcloud/${ADC}`, JSON.stringify(GOOGLE_USER));
  expect((await history({ HOME })).stderr).toMatch(/No Google Cloud credentials were found/);
  expect(await history({ HOME, CLOUDSDK_CONFIG: '' })).toMatchObject({ code: 0 });
});

describe('the host of a request', () => {
  // With an access token, to authorize sends nothing.
  const hostOf = async (env, project) =>
    (
      await googleAuthorization(
        { GOOGLE_OAUTH_ACCESS_TOKEN: 'token', ...env },
        jest.fn(),
      )(`/projects/${project}/zones`)
    ).baseUrl;

  test("is its universe's", async () => {
    expect(await hostOf({}, 'demo')).toBe('https://compute.googleapis.com/compute/v1');
    expect(await hostOf({ GOOGLE_CLOUD_UNIVERSE_DOMAIN: 's3nsapis.fr' }, 's3ns:demo')).toBe(
      'https://compute.s3nsapis.fr/compute/v1',
    );
  });

  test.each([
    [{}, /This project is on S3NS/],
    [{ GOOGLE_CLOUD_UNIVERSE_DOMAIN: 'https://s3nsapis.fr' }, /must be a domain/],
  ])('is refused for an S3NS project with %j', (env, message) =>
    expect(hostOf(env, 's3ns:demo')).rejects.toThrow(message),
  );
});
