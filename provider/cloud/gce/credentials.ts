import * as z from 'zod/mini';
import { messageOf } from '../../policy/errors';
import { bearer, customEndpoint, firstSet, readKey, type Authorize, type Environment } from '../access';
import { CloudError } from '../errors';
import { COMPUTE_ENGINE } from './replies';

const SCOPE = 'https://www.googleapis.com/auth/compute';
const GOOGLE_UNIVERSE = 'googleapis.com';
const S3NS_UNIVERSE = 's3nsapis.fr';
const TOKEN_TIMEOUT_MS = 30_000;

const KEY = z.looseObject({ type: z.string() });

interface Identity {
  /** The universe that the credentials belong to, where they say. */
  universe?: string;
  headers(): Record<string, string> | Promise<Record<string, string>>;
}

async function signIn(env: Environment): Promise<Identity> {
  const token = firstSet(env, 'GOOGLE_OAUTH_ACCESS_TOKEN', 'CLOUDSDK_AUTH_ACCESS_TOKEN');
  if (token) return { headers: () => bearer(token.value) };

  const variable = firstSet(env, 'GOOGLE_CREDENTIALS', 'GOOGLE_APPLICATION_CREDENTIALS');
  const credentials = variable && readKey(variable, KEY);
  const { GoogleAuth } = await import('google-auth-library');
  const clientOptions = { transporterOptions: { timeout: TOKEN_TIMEOUT_MS } };
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The warning is about strangers' keys; this is the user's own.
  const auth = new GoogleAuth({ scopes: SCOPE, credentials, clientOptions, projectId: 'unused' });
  const client = await auth.getClient().catch((error: unknown) => {
    if (variable)
      throw new CloudError(
        'bad-credentials',
        `The key in ${variable.name} is not usable: ${messageOf(error)}`,
      );
    throw new CloudError(
      'no-credentials',
      'No usable Google Cloud credentials were found. Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN. To work without an account, set the simulator.',
    );
  });
  return {
    universe: credentials || auth.jsonContent ? client.universeDomain : undefined,
    async headers() {
      try {
        return Object.fromEntries(await client.getRequestHeaders());
      } catch (error) {
        throw new CloudError(
          'bad-credentials',
          `Could not get a Google access token: ${messageOf(error)}. ${COMPUTE_ENGINE.signInAdvice}`,
        );
      }
    },
  };
}

function universeOf(env: Environment, identity: Identity, path: string): string {
  const asked = firstSet(env, 'GOOGLE_CLOUD_UNIVERSE_DOMAIN')?.value;
  const universe = asked ?? identity.universe ?? GOOGLE_UNIVERSE;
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
export function googleAuthorization(env: Environment): Authorize {
  let signedIn: Promise<Identity> | undefined;
  return async (path) => {
    const identity = await (signedIn ??= signIn(env));
    const universe = universeOf(env, identity, path);
    const baseUrl =
      customEndpoint(env, 'GOOGLE_COMPUTE_CUSTOM_ENDPOINT') ?? `https://compute.${universe}/compute/v1`;
    return { baseUrl, headers: await identity.headers() };
  };
}
