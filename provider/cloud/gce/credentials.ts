import type { gaxios } from 'google-auth-library';
import * as z from 'zod/mini';
import { messageOf } from '../../policy/errors';
import {
  bearer,
  customEndpoint,
  firstSet,
  readKey,
  readToken,
  type Authorize,
  type Environment,
} from '../access';
import { CloudError } from '../errors';
import { isTransientStatus, unanswered } from '../rest';
import type { HttpRequest, Transport } from '../transport';
import { COMPUTE_ENGINE } from './replies';

const SCOPE = 'https://www.googleapis.com/auth/compute';
const GOOGLE_UNIVERSE = 'googleapis.com';
const S3NS_UNIVERSE = 's3nsapis.fr';
const TOKEN_URL = 'https://oauth2.googleapis.com/token';
const TOKEN_PURPOSE = 'get a Google access token';
const TOKEN_TIMEOUT_MS = 30_000;

const KEY = z.looseObject({ type: z.string() });
const OAUTH_ERROR = z.object({ error: z.string().check(z.regex(/^[a-z_]{1,40}$/)) });

interface Identity {
  /** The universe that the credentials belong to, where they say. */
  universe?: string;
  headers(): Record<string, string> | Promise<Record<string, string>>;
}

/** The library's messages can quote a reply, which can quote the request. So of a reply only codes are told. */
function tokenFailure(error: unknown): CloudError {
  const { response, cause: thrown } = error as Partial<gaxios.GaxiosError>;
  if (thrown instanceof CloudError) return thrown;
  const failure = `Could not ${TOKEN_PURPOSE}`;
  if (response && isTransientStatus(response.status))
    return new CloudError(
      'transient',
      `${failure}: the server answered ${response.status}. Try again later.`,
    );
  const reason = OAUTH_ERROR.safeParse(response?.data).data?.error ?? 'with no reason';
  const cause = response ? `the server answered ${response.status} ${reason}` : messageOf(error);
  return new CloudError('bad-credentials', `${failure}: ${cause}. ${COMPUTE_ENGINE.signInAdvice}`);
}

function lookupFailure(error: unknown, variable: string | undefined): CloudError {
  if (variable !== undefined)
    return new CloudError('bad-credentials', `The key in ${variable} is not usable: ${messageOf(error)}`);
  const signIn = 'Run "gcloud auth application-default login"';
  if (!messageOf(error).startsWith('Could not load the default credentials'))
    return new CloudError('bad-credentials', `The application default credentials are damaged. ${signIn}.`);
  return new CloudError(
    'no-credentials',
    `No Google Cloud credentials were found. ${signIn}, or set GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN. To work without an account, set the simulator.`,
  );
}

/** Carries the library's requests as ours are carried: its own reading of the proxy settings differs. */
function tokenTransport(env: Environment, transport: Transport, signal?: AbortSignal): gaxios.GaxiosOptions {
  // As gcloud does, for networks that reach Google through a private endpoint.
  const tokenUrl = customEndpoint(env, 'CLOUDSDK_AUTH_TOKEN_HOST') ?? TOKEN_URL;
  return {
    noProxy: [/./],
    async fetchImplementation(input, { method, headers, body } = {}) {
      const request = new Request(input, { method, headers, body });
      const url = request.url === TOKEN_URL ? tokenUrl : request.url;
      const reply = await transport({
        method: request.method as HttpRequest['method'],
        url,
        headers: Object.fromEntries(request.headers),
        body: await request.text(),
        timeoutMs: TOKEN_TIMEOUT_MS,
        signal,
      }).catch((error: unknown) => {
        throw unanswered(TOKEN_PURPOSE, url, error);
      });
      return new Response(reply.body || null, {
        status: reply.status,
        headers: { 'content-type': 'application/json' },
      });
    },
  };
}

async function signIn(env: Environment, transport: Transport, signal?: AbortSignal): Promise<Identity> {
  const token = firstSet(env, 'GOOGLE_OAUTH_ACCESS_TOKEN', 'CLOUDSDK_AUTH_ACCESS_TOKEN');
  if (token) return { headers: () => bearer(readToken(token)) };

  const variable = firstSet(env, 'GOOGLE_CREDENTIALS', 'GOOGLE_APPLICATION_CREDENTIALS');
  const credentials = variable && (await readKey(variable, KEY));
  const { GoogleAuth } = await import('google-auth-library');
  const clientOptions = { transporterOptions: tokenTransport(env, transport, signal) };
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The warning is about strangers' keys; this is the user's own.
  const auth = new GoogleAuth({ scopes: SCOPE, credentials, clientOptions, projectId: 'unused' });
  const client = await auth.getClient().catch((error: unknown) => {
    throw lookupFailure(error, variable?.name);
  });
  return {
    universe: credentials || auth.jsonContent ? client.universeDomain : undefined,
    async headers() {
      try {
        return Object.fromEntries(await client.getRequestHeaders());
      } catch (error) {
        throw tokenFailure(error);
      }
    },
  };
}

function universeOf(env: Environment, identity: Identity, path: string): string {
  const asked = firstSet(env, 'GOOGLE_CLOUD_UNIVERSE_DOMAIN')?.value;
  const universe = asked ?? identity.universe ?? GOOGLE_UNIVERSE;
  if (!/^[-a-z0-9]+(\.[-a-z0-9]+)+$/.test(universe)) {
    const message = `The universe must be a domain, as in GOOGLE_CLOUD_UNIVERSE_DOMAIN=${S3NS_UNIVERSE}.`;
    throw new CloudError('bad-credentials', message);
  }
  if (identity.universe !== undefined && identity.universe !== universe) {
    const message = `GOOGLE_CLOUD_UNIVERSE_DOMAIN is ${universe}, but the credentials belong to ${identity.universe}. Make them agree.`;
    throw new CloudError('bad-credentials', message);
  }
  // One universe's token must not travel to another.
  if (path.startsWith('/projects/s3ns:') && universe === GOOGLE_UNIVERSE) {
    const message = `This project is on S3NS. Set GOOGLE_CLOUD_UNIVERSE_DOMAIN=${S3NS_UNIVERSE}, and use credentials from there.`;
    throw new CloudError('bad-credentials', message);
  }
  return universe;
}

/** Finds credentials at the first request, where Google's own tools look for them. */
export function googleAuthorization(env: Environment, transport: Transport, signal?: AbortSignal): Authorize {
  let signedIn: Promise<Identity> | undefined;
  return async (path) => {
    const identity = await (signedIn ??= signIn(env, transport, signal));
    const universe = universeOf(env, identity, path);
    const baseUrl =
      customEndpoint(env, 'GOOGLE_COMPUTE_CUSTOM_ENDPOINT') ?? `https://compute.${universe}/compute/v1`;
    return { baseUrl, headers: await identity.headers() };
  };
}
