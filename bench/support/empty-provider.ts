/**
 * The floor of a large apply: a provider whose resource has a policy's attributes and does nothing.
 * It makes no request and judges nothing. A write only waits as long as its round trips would take.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { outcomeOf } from '../../provider/policy/outcome';
import type { Values } from '../../provider/policy/records';
import type { Resource } from '../../provider/resources/resource';
import { resourceNamed } from '../../provider/resources/resources';
import { providerService } from '../../provider/terraform/provider';
import { servePlugin } from '../../provider/terraform/wire/plugin';
import { LATENCY_MS } from './latency';

/** A fresh read, the write and the read back. */
const ROUND_TRIPS = 3;

function stateOf(config: Values): Values {
  const action = config.onHostMaintenance === 'MIGRATE' ? 'migrate' : 'restart';
  const outcome = outcomeOf({ action, localSsd: 'none' }, { action: 'restart', localSsd: 'none' });
  return { ...config, id: config.instance, outcome };
}

const empty: Resource = {
  ...resourceNamed('gce.MaintenancePolicy'),
  validate: () => [],
  read: (_, prior) => Promise.resolve(prior),
  plan: (_, { config }) =>
    Promise.resolve({ state: stateOf(config), findings: [], replaces: [], writes: [] }),
  apply: (_, { config }) => sleep(ROUND_TRIPS * LATENCY_MS, { state: stateOf(config) }),
};

servePlugin(providerService([empty], []));
