/** The ways to an IAM token. */
import * as z from 'zod/mini';
import { firstSet, readKey, readToken, type Environment } from '../access';
import { CloudError, isCloudError } from '../errors';
import { isTransientStatus, type Rest } from '../rest';
import { originOf } from './hosts';
import { YANDEX_CLOUD } from './replies';

const TOKENS_PATH = '/iam/v1/tokens';
const METADATA_TOKEN_PATH = '/computeMetadata/v1/instance/service-accounts/default/token';
const METADATA_TIMEOUT_MS = 2000;
const IAM_TOKEN = /^t1\.[^.]*\.[^.]*$/;

const KEY = z.object({ id: z.string(), service_account_id: z.string(), private_key: z.string() });
const EXCHANGED = z.object({ iamToken: z.string(), expiresAt: z.iso.datetime({ offset: true }) });
const OWN_TOKEN = z.object({ access_token: z.string(), expires_in: z.number() });

export interface Token {
  value: string;
  expiresAt: number;
}

async function signedAssertion(key: z.infer<typeof KEY>, audience: string): Promise<string> {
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
    .setAudience(audience)
    .setIssuedAt()
    .setExpirationTime('30m')
    .sign(privateKey);
}

async function exchange(iam: Rest, member: string, secret: string): Promise<Token> {
  try {
    const { iamToken, expiresAt } = await iam.call({
      purpose: 'get a Yandex Cloud IAM token',
      permission: 'a key that is still valid',
      method: 'POST',
      path: TOKENS_PATH,
      body: { [member]: secret },
      secret,
      reply: EXCHANGED,
    });
    return { value: iamToken, expiresAt: Date.parse(expiresAt) };
  } catch (error) {
    // Whatever went wrong here says nothing about a VM, and has had its retries.
    if (isCloudError(error, 'transient')) throw new CloudError('unreachable', error.message);
    if (!isCloudError(error, 'not-found', 'refused', 'denied')) throw error;
    throw new CloudError('bad-credentials', `${error.message} ${YANDEX_CLOUD.signInAdvice}`);
  }
}

async function ownAccountToken(env: Environment, { connection }: Rest): Promise<Token> {
  try {
    const { status, body } = await connection.transport({
      method: 'GET',
      url: `http://${firstSet(env, 'GCE_METADATA_HOST')?.value ?? '169.254.169.254'}${METADATA_TOKEN_PATH}`,
      headers: { 'metadata-flavor': 'Google' },
      timeoutMs: METADATA_TIMEOUT_MS,
      direct: true,
    });
    if (isTransientStatus(status)) {
      const message = `Could not get the VM's own token: its metadata service answered ${status}. Try again later.`;
      throw new CloudError('transient', message);
    }
    const token = OWN_TOKEN.parse(JSON.parse(body));
    return { value: token.access_token, expiresAt: Date.now() + token.expires_in * 1000 };
  } catch (error) {
    if (isCloudError(error, 'transient')) throw error;
    throw new CloudError(
      'no-credentials',
      'No Yandex Cloud credentials were found. Set YC_TOKEN (yc iam create-token) or YC_SERVICE_ACCOUNT_KEY_FILE, or run on a VM that has a service account. To work without an account, set the simulator.',
    );
  }
}

/** Looks for credentials in the order of Yandex's own provider. */
export async function newToken(env: Environment, iam: Rest): Promise<Token> {
  const key = firstSet(env, 'YC_SERVICE_ACCOUNT_KEY_FILE');
  if (key) {
    const audience = originOf(env, TOKENS_PATH) + TOKENS_PATH;
    return exchange(iam, 'jwt', await signedAssertion(await readKey(key, KEY), audience));
  }
  const variable = firstSet(env, 'YC_TOKEN');
  if (!variable) return ownAccountToken(env, iam);
  const value = readToken(variable);
  return IAM_TOKEN.test(value)
    ? { value, expiresAt: Infinity }
    : exchange(iam, 'yandexPassportOauthToken', value);
}
