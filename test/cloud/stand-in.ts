/** A real cloud's front door, on loopback: it issues tokens for good credentials, and a simulator serves their holders. */
import { constants, generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { startCloud } from '../../sdk/testing';
import { json } from './support';

const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const pemOf = (key) => key.export({ type: 'pkcs8', format: 'pem' });

export const strangersPem = () => pemOf(generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey);

export const GOOGLE_KEY = {
  type: 'service_account',
  client_email: 'robot@demo.example',
  private_key_id: 'key-1',
  private_key: pemOf(privateKey),
};
export const GOOGLE_USER = {
  type: 'authorized_user',
  client_id: 'client',
  client_secret: 'secret-of-client',
  refresh_token: 'secret-to-refresh',
};
export const YANDEX_KEY = {
  id: 'key-1',
  service_account_id: 'robot',
  private_key: `PLEASE DO NOT REMOVE THIS LINE! Yandex.Cloud SA Key ID <key-1>\n${pemOf(privateKey)}`,
};

const PADDINGS = { RS256: {}, PS256: { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 } };

/** Whether our key signed this JWT with `alg`, it holds these members, and it is valid now, for at most an hour. */
function isSigned(jwt, alg, members) {
  const [header, claims, signature = ''] = jwt.split('.');
  const key = { key: publicKey, ...PADDINGS[alg] };
  if (!verify('sha256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url')))
    return false;
  const held = Object.assign(
    {},
    ...[header, claims].map((part) => JSON.parse(Buffer.from(part, 'base64url'))),
  );
  const now = Date.now() / 1000;
  const isCurrent = held.iat <= now && now < held.exp && held.exp - held.iat <= 3600;
  return isCurrent && Object.entries({ alg, ...members }).every(([name, value]) => held[name] === value);
}

const GOOGLE_CLAIMS = { iss: GOOGLE_KEY.client_email, scope: 'https://www.googleapis.com/auth/compute' };
const YANDEX_CLAIMS = {
  typ: 'JWT',
  kid: 'key-1',
  iss: 'robot',
  aud: 'https://iam.api.cloud.yandex.net/iam/v1/tokens',
};

class StandIn {
  lifetimeSeconds = 3600;
  /** Expiry times, by token. */
  issued = new Map();
  /** The token of each request that reached the API. */
  used = [];
  /** What the next requests for a token get in place of one. */
  tokenFailures = [];

  issue(token = `t1.secret.${randomUUID()}`) {
    this.issued.set(token, Date.now() + this.lifetimeSeconds * 1000);
    return token;
  }

  #accessToken = () =>
    json({ access_token: this.issue(), expires_in: this.lifetimeSeconds, token_type: 'Bearer' });

  // Like a careless server, each refusal quotes the credential.
  #tokenServices = {
    '/token': ({ body }) => {
      const { assertion, refresh_token } = Object.fromEntries(new URLSearchParams(body));
      const isGood = assertion
        ? isSigned(assertion, 'RS256', { ...GOOGLE_CLAIMS, aud: 'https://oauth2.googleapis.com/token' })
        : refresh_token === GOOGLE_USER.refresh_token;
      return isGood ? this.#accessToken() : json({ error: 'invalid_grant', error_description: body }, 400);
    },
    '/ci-identity': () => json({ value: 'secret-of-ci' }),
    '/sts': ({ body }) => (body.includes('subject_token=secret-of-ci') ? this.#accessToken() : json({}, 400)),
    '/iam/v1/tokens': ({ body }) => {
      const { jwt, yandexPassportOauthToken: oauth } = JSON.parse(body);
      if (jwt ? !isSigned(jwt, 'PS256', YANDEX_CLAIMS) : oauth !== 'y0_secret')
        return json({ code: 16, message: `Bad credential ${jwt ?? oauth}` }, 401);
      const iamToken = this.issue();
      return json({ iamToken, expiresAt: new Date(this.issued.get(iamToken)).toISOString() });
    },
    '/computeMetadata/v1/instance/service-accounts/default/token': ({ headers }) =>
      headers['metadata-flavor'] === 'Google' ? this.#accessToken() : json({}, 403),
  };

  transport = async (request) => {
    const { pathname } = new URL(request.url, this.origin);
    const service = this.#tokenServices[pathname];
    if (service) return this.tokenFailures.shift() ?? service(request);
    if (pathname.startsWith('/computeMetadata/')) return json({});

    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    this.used.push(token);
    const message = `Bad token ${token}`;
    return this.issued.get(token) > Date.now() || isSigned(token, 'RS256', { ...GOOGLE_CLAIMS, kid: 'key-1' })
      ? this.cloud.send(request)
      : json({ code: 16, message, error: { message } }, 401);
  };

  listener = async (request, response) => {
    const { method, url, headers } = request;
    const { status, body } = await this.transport({ method, url, headers, body: await text(request) });
    response.writeHead(status, { 'content-type': 'application/json', 'metadata-flavor': 'Google' }).end(body);
  };

  /** The settings that send every request for a real cloud to `origin`. */
  settings = (origin = this.origin) => ({
    GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${origin}/compute/v1/`,
    CLOUDSDK_AUTH_TOKEN_HOST: `${origin}/token`,
    HOSTWARD_YANDEX_ENDPOINT: origin,
    GCE_METADATA_HOST: '127.0.0.1:1',
  });

  /** With a token for each cloud. */
  signedIn = (origin) => ({
    ...this.settings(origin),
    GOOGLE_OAUTH_ACCESS_TOKEN: this.issue(),
    YC_TOKEN: this.issue(),
  });
}

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Listens on loopback until the test ends. Resolves to the port. */
export async function listen(server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function startStandIn(...vms) {
  const standIn = new StandIn();
  standIn.cloud = await startCloud();
  standIn.ids = await standIn.cloud.addVms(...vms);
  standIn.host = `127.0.0.1:${await listen(createServer(standIn.listener))}`;
  standIn.origin = `http://${standIn.host}`;
  return standIn;
}
