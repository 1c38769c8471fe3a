import { SharedReads } from '../../provider/cloud/shared-reads';
import { CLOUDS, failure, json, useWire } from './support';

const wire = useWire();
const names = (vms) => vms.map(({ name }) => name).sort();
const isListing = ({ url }) => /(?<!instanceGroups.*)\/instances\?/.test(url);
const DEMO = { scope: 'demo' };

describe.each(CLOUDS)('a listing of $name', ({ name, machine, change }) => {
  test('goes on past empty pages', async () => {
    await wire.cloud.addVms({ name: 'web', count: 3, ...machine });
    // Each page of one VM comes after an empty one.
    wire.intercept = (request) => {
      if (!isListing(request)) return undefined;
      const url = new URL(request.url);
      const token = url.searchParams.get('pageToken') ?? '';
      if (!token.startsWith('then:')) return json({ nextPageToken: `then:${token}` });
      url.searchParams.set('pageToken', token.slice('then:'.length));
      url.searchParams.set(name === 'gce' ? 'maxResults' : 'pageSize', '1');
      return wire.cloud.send({ ...request, url: url.href });
    };
    expect(names(await wire.backend[name].list(DEMO))).toEqual(['web-1', 'web-2', 'web-3']);
    expect(wire.sent.filter(isListing)).toHaveLength(6);
  });

  test('ends in an error if its pages go round in a circle', async () => {
    wire.intercept = (request) => (isListing(request) ? json({ nextPageToken: 'again' }) : undefined);
    await expect(wire.backend[name].list(DEMO)).rejects.toThrow(/go round in a circle/);
  });

  test('takes a label as text, whatever it holds', async () => {
    await wire.cloud.addVms({ name: 'web', ...machine, labels: { tier: 'web' } }, { name: 'db', ...machine });
    const list = async (tier) => names(await wire.backend[name].list({ ...DEMO, labels: { tier } }));
    expect(await list('web')).toEqual(['web']);
    expect(await list('x") OR (name = "db')).toEqual([]);
  });

  test('names a VM that holds a value which hostward does not know', async () => {
    const id = await wire.cloud.addVm({ name: 'web', ...machine });
    await wire.cloud.change(id, change);
    wire.rewrite(isListing, (page) =>
      JSON.parse(JSON.stringify(page).replace(/TERMINATE|RESTART/, 'HIBERNATE')),
    );
    await expect(wire.backend[name].list(DEMO)).rejects.toThrow(new RegExp(`read VM ${id}: .*HIBERNATE`));
  });

  describe('shared by many reads', () => {
    let ids, reads;
    beforeEach(async () => {
      ids = await wire.cloud.addVms({ name: 'web', count: 200, ...machine });
      reads = new SharedReads(wire.backend[name]);
    });
    const readAll = () => Promise.all(ids.map((id) => reads.get(id)));

    test('gives 200 VMs in a few requests, each as a read of its own would', async () => {
      const vms = await readAll();
      expect(wire.sent.length).toBeLessThanOrEqual(13);
      expect(vms).toEqual(await Promise.all(ids.map((id) => wire.backend[name].get(id))));
    });

    test('is not made for a single VM', async () => {
      await reads.get(ids[0]);
      expect(wire.sent).toHaveLength(1);
    });

    test('answers once for a VM, and never for one that it lacks', async () => {
      await readAll();
      await wire.cloud.change(ids[100], change);
      const late = await wire.cloud.addVm({ name: 'late', ...machine });
      expect(await reads.get(ids[100])).toMatchObject({ policy: change });
      expect(await reads.get(late)).toMatchObject({ name: 'late' });
    });

    test('is done without by an account that may not list', async () => {
      await wire.cloud.deny('compute.instances.list');
      expect((await readAll()).map(({ id }) => id)).toEqual(ids);
      expect(wire.sent.filter(isListing)).toHaveLength(1);
    });
  });
});

describe('on Compute Engine', () => {
  test('a zone that cannot be reached fails every listing that would lack its VMs', async () => {
    const machineType = 'n2-standard-4';
    await wire.cloud.addVms({ name: 'web', machineType }, { name: 'far', machineType, zone: 'us-east1-b' });
    await wire.cloud.fire('far', 'zonal-outage');
    await expect(wire.backend.gce.list(DEMO)).rejects.toThrow(/us-east1-b cannot be reached/);
    expect(names(await wire.backend.gce.list({ ...DEMO, zones: ['us-central1-a'] }))).toEqual(['web']);
  });

  test('a region that cannot be reached stands for its own zones alone', async () => {
    wire.intercept = () => json({ unreachables: ['regions/europe-west1'] });
    await expect(wire.backend.gce.list({ ...DEMO, zones: ['europe-west1-b'] })).rejects.toThrow(
      /cannot be reached/,
    );
    expect(await wire.backend.gce.list({ ...DEMO, zones: ['europe-west10-a'] })).toEqual([]);
  });

  test('a member of an instance group is told by its metadata', async () => {
    const metadata = { 'created-by': 'projects/1/zones/us-central1-a/instanceGroupManagers/pool' };
    await wire.cloud.addVm({ name: 'pool-x', machineType: 'n2-standard-4', metadata });
    expect(await wire.backend.gce.list(DEMO)).toMatchObject([{ managedBy: 'pool' }]);
  });

  test('a node group is read once for all its VMs, and again after a failure', async () => {
    const nodeAffinities = [
      { key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: ['own'] },
    ];
    await wire.cloud.load({
      nodeGroups: [{ name: 'own', size: 3 }],
      vms: [{ name: 'web', count: 5, machineType: 'n2-standard-4', scheduling: { nodeAffinities } }],
    });
    const isGroup = ({ url }) => url.includes('/nodeGroups/');
    wire.intercept = (request) => (isGroup(request) ? Promise.reject(failure('ENOTFOUND')) : undefined);
    await expect(wire.backend.gce.list(DEMO)).rejects.toThrow(/read node group own/);
    wire.intercept = () => undefined;
    expect((await wire.backend.gce.list(DEMO)).map(({ machine }) => machine.nodeGroup.size)).toEqual([
      3, 3, 3, 3, 3,
    ]);
    expect(wire.sent.filter(isGroup)).toHaveLength(2);
  });
});

test("on Yandex Cloud, only a group whose VMs' names leave a doubt is asked for its members", async () => {
  const vmNames = ['cl1plain-abcd', 'api-1', 'api-by-hand', 'db'];
  const ids = await wire.cloud.addVms(...vmNames.map((name) => ({ name, platformId: 'standard-v3' })));
  const replies = {
    '/compute/v1/instanceGroups': {
      instanceGroups: [
        { id: 'cl1plain', instanceTemplate: {} },
        { id: 'cl1named', name: 'api', instanceTemplate: { name: 'api-{instance.index}' } },
        { id: 'cl1other', name: 'jobs', instanceTemplate: { name: '{instance.index}-job' } },
      ],
    },
    '/compute/v1/instanceGroups/cl1named/instances': { instances: [{ instanceId: ids[1] }, {}] },
  };
  wire.intercept = ({ url }) => replies[new URL(url).pathname] && json(replies[new URL(url).pathname]);

  const vms = await wire.backend.yandex.list(DEMO);
  expect(Object.fromEntries(vms.map(({ name, managedBy }) => [name, managedBy ?? null]))).toEqual({
    'cl1plain-abcd': 'cl1plain',
    'api-1': 'api',
    'api-by-hand': null,
    db: null,
  });
  expect(wire.sent).toHaveLength(3);
});
