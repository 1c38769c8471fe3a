import * as z from 'zod/mini';
import { bearer, customEndpoint, firstSet, readKey, type Authorize, type Environment } from '../access';
import { CloudError, isCloudError } from '../errors';
import { Rest } from '../rest';
import type { Transport } from '../transport';
import { YANDEX_CLOUD } from './replies';

const TOKENS_PATH = '/iam/v1/tokens';
const METADATA_TOKEN_PATH = '/computeMetadata/v1/instance/service-accounts/default/token';
const METADATA_TIMEOUT_MS = 2000;
const RENEW_AFTER_MS = 3_600_000;
const IAM_TOKEN = /^t1\.[^.]*\.[^.]*$/;

const KEY = z.object({ id: z.string(), service_account_id: z.string(), private_key: z.string() });
const EXCHANGED = z.object({ iamToken: z.string(), expiresAt: z.string() });
const OWN_TOKEN = z.object({ access_token: z.string(), expires_in: z.number() });

interface Token {
  value: string;
  lifetimeMs: number;
}

/** The host of the service that a path belongs to. */
function cloudOrigin(path: string): string {
  const service = path.startsWith('/operations/') ? 'operation' : path.split('/', 2)[1];
  return `https://${String(service)}.api.cloud.yandex.net`;
}

async function signedAssertion(key: z.infer<typeof KEY>): Promise<string> {
  const { importPKCS8, SignJWT } = await import('jose');
  // A line of warning stands before the PEM in every key file.
  const pem = key.private_key.slice(key.private_key.indexOf('-----BEGIN'));
  const privateKey = await importPKCS8(pem, 'PS256').catch(() => {
    throw new CloudError(
      'bad-credentials',
      'The private_key in YC_SERVICE_ACCOUNT_KEY_FILE is damaged. Create a new key.',
    );
  });
  return new SignJWT()
    .setProtectedHeader({ typ: 'JWT', alg: 'PS256', kid: key.id })
    .setIssuer(key.service_account_id)
    .setAudience(cloudOrigin(TOKENS_PATH) + TOKENS_PATH)
    .setIssuedAt()
    .setExpirationTime('30m')
    .sign(privateKey);
}

async function exchange(iam: Rest, body: object): Promise<Token> {
  const purpose = 'get a Yandex Cloud IAM token';
  const request = {
    purpose,
    permission: 'a key that is still valid',
    path: TOKENS_PATH,
    body,
    reply: EXCHANGED,
  };
  const { iamToken, expiresAt } = await iam.call({ ...request, method: 'POST' }).catch((error: unknown) => {
    // Whatever went wrong here says nothing about a VM, and has had its retries.
    if (!isCloudError(error, 'not-found', 'refused', 'transient')) throw error;
    const hide = (message: string, secret: unknown): string => message.replaceAll(String(secret), '[token]');
    throw new CloudError(
      'bad-credentials',
      `${Object.values(body).reduce(hide, error.message)} ${YANDEX_CLOUD.signInAdvice}`,
    );
  });
  return { value: iamToken, lifetimeMs: Date.parse(expiresAt) - Date.now() };
}

async function ownAccountToken(env: Environment, transport: Transport): Promise<Token> {
  const url = `http://${firstSet(env, 'GCE_METADATA_HOST')?.value ?? '169.254.169.254'}${METADATA_TOKEN_PATH}`;
  const headers = { 'metadata-flavor': 'Google' };
  try {
    const reply = await transport({
      method: 'GET',
      url,
      headers,
      timeoutMs: METADATA_TIMEOUT_MS,
      direct: true,
    });
    const token = OWN_TOKEN.parse(JSON.parse(reply.body));
    return { value: token.access_token, lifetimeMs: token.expires_in * 1000 };
  } catch {
    throw new CloudError(
      'no-credentials',
      'No Yandex Cloud credentials were found. Set YC_TOKEN (yc iam create-token) or YC_SERVICE_ACCOUNT_KEY_FILE, or run on a VM that has a service account. To work without an account, set the simulator.',
    );
  }
}

async function newToken(env: Environment, transport: Transport, iam: Rest): Promise<Token> {
  const key = firstSet(env, 'YC_SERVICE_ACCOUNT_KEY_FILE');
  if (key) return exchange(iam, { jwt: await signedAssertion(readKey(key, KEY)) });
  const token = firstSet(env, 'YC_TOKEN')?.value;
  if (token === undefined) return ownAccountToken(env, transport);
  return IAM_TOKEN.test(token)
    ? { value: token, lifetimeMs: Infinity }
    : exchange(iam, { yandexPassportOauthToken: token });
}

/** Finds credentials at the first request, in the order of Yandex's own provider, and renews the token in time. */
export function yandexAuthorization(env: Environment, transport: Transport, signal?: AbortSignal): Authorize {
  const originOf = (path: string): string =>
    customEndpoint(env, 'HOSTWARD_YANDEX_ENDPOINT') ?? cloudOrigin(path);
  const iam = new Rest(YANDEX_CLOUD, {
    transport,
    signal,
    authorize: (path) => ({ baseUrl: originOf(path), headers: {} }),
  });
  let token: Promise<Token> | undefined;
  let renewAt = 0;

  async function renew(): Promise<Token> {
    renewAt = Infinity;
    const renewed = await newToken(env, transport, iam);
    renewAt = Date.now() + Math.min(RENEW_AFTER_MS, renewed.lifetimeMs / 2);
    return renewed;
  }

  return async (path) => {
    if (!token || Date.now() >= renewAt) token = renew();
    return { baseUrl: originOf(path), headers: bearer((await token).value) };
  };
}
