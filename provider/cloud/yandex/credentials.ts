import { bearer, customEndpoint, type Authorize, type Environment } from '../access';
import { isCloudError } from '../errors';
import { Rest } from '../rest';
import type { Transport } from '../transport';
import { originOf } from './hosts';
import { YANDEX_CLOUD } from './replies';
import { newToken, type Token } from './tokens';

const RENEW_AFTER_MS = 3_600_000;

/** Finds credentials at the first request, and renews the token in time. */
export function yandexAuthorization(env: Environment, transport: Transport, signal?: AbortSignal): Authorize {
  const baseUrlOf = (path: string): string =>
    customEndpoint(env, 'HOSTWARD_YANDEX_ENDPOINT') ?? originOf(env, path);
  const iam = new Rest(YANDEX_CLOUD, {
    transport,
    signal,
    authorize: (path) => ({ baseUrl: baseUrlOf(path), headers: {} }),
  });
  let held: Token | undefined;
  let latest: Promise<Token> | undefined;
  let renewAt = 0;

  async function renew(): Promise<Token> {
    renewAt = Infinity;
    try {
      held = await newToken(env, iam);
    } catch (error) {
      // To find no credentials takes a time-out, which an offline plan should not pay for each resource.
      if (!held && isCloudError(error, 'no-credentials')) throw error;
      renewAt = 0;
      if (!held || held.expiresAt <= Date.now()) throw error;
    }
    renewAt = Date.now() + Math.min(RENEW_AFTER_MS, (held.expiresAt - Date.now()) / 2);
    return held;
  }

  return async (path) => {
    if (!latest || Date.now() >= renewAt) latest = renew();
    return { headers: bearer((await latest).value), baseUrl: baseUrlOf(path) };
  };
}
