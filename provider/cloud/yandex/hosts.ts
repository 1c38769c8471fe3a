import { firstSet, type Environment } from '../access';
import { CloudError } from '../errors';

const DEFAULT_ENDPOINT = 'api.cloud.yandex.net:443';

/** The cloud's own host for the service that a path belongs to, in the region that `YC_ENDPOINT` names. */
export function originOf(env: Environment, path: string): string {
  const endpoint = firstSet(env, 'YC_ENDPOINT')?.value ?? DEFAULT_ENDPOINT;
  const [, domain] = /^(api(?:\.[-a-z0-9]+)+)(?::443)?$/.exec(endpoint) ?? [];
  if (domain === undefined) {
    throw new CloudError(
      'bad-credentials',
      `YC_ENDPOINT must be a region's endpoint, such as ${DEFAULT_ENDPOINT}. For any other server, unset it and set HOSTWARD_YANDEX_ENDPOINT.`,
    );
  }
  const service = path.startsWith('/operations/') ? 'operation' : path.split('/', 2)[1];
  return `https://${String(service)}.${domain}`;
}
