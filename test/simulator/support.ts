import { startCloud } from '../../sdk/testing';

export const ZONE = '/compute/v1/projects/demo/zones/us-central1-a';
export const AGGREGATED = '/compute/v1/projects/demo/aggregated/instances';
export const INSTANCES = '/compute/v1/instances';
export const HOUR = 3600;
export const DAY = 24 * HOUR;

const clouds = [];
afterEach(() => Promise.all(clouds.splice(0).map((cloud) => cloud.close())));

/** A cloud that is closed after the test. */
export async function newCloud(options = {}) {
  clouds.push(await startCloud(options));
  return clouds.at(-1);
}

/** A cloud in memory with one VM, named `vm`. */
export async function cloudWith(spec, { seed = 1, nodeGroups = [] } = {}) {
  const cloud = await newCloud({ seed });
  await cloud.load({ nodeGroups, vms: [{ name: 'vm', ...spec }] });
  return cloud;
}

export const onNodeGroup = (name) => ({
  nodeAffinities: [{ key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: [name] }],
});

/** A request as the code under test would send it. Text is sent as it is. */
export async function ask(cloud, method, url, body = undefined, headers = {}) {
  const reply = await cloud.send({
    method,
    url,
    headers,
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: reply.status, body: JSON.parse(reply.body) };
}

/** The timeline since the VM was created, with each entry's `second` from then. */
export async function story(cloud, vm = 'vm') {
  const [created, ...entries] = await cloud.timeline(vm);
  return entries.map((entry) => ({
    ...entry,
    second: (Date.parse(entry.time) - Date.parse(created.time)) / 1000,
  }));
}

export const kinds = async (cloud, vm = 'vm') => (await story(cloud, vm)).map(({ kind }) => kind);

/** Fires an event and runs it to its end. Resolves to the last entry of each kind. */
export async function play(cloud, kind, duration = '10d') {
  await cloud.fire('vm', kind);
  await cloud.advance(duration);
  return Object.fromEntries((await story(cloud)).map((entry) => [entry.kind, entry]));
}

/** What `maintenance-event` holds, without counting as a read. */
export const notice = async (cloud) => (await cloud.vm('vm')).maintenanceEvent;

export const status = async (cloud) => (await cloud.read('vm')).status;

export async function systemEvents(cloud) {
  const { items = [] } = await cloud.api('GET', `${ZONE}/operations?filter=user = system`);
  return items.map(({ operationType }) => operationType.replace('compute.instances.', ''));
}

export const seeds = (count) => Array.from({ length: count }, (_, index) => index + 1);
