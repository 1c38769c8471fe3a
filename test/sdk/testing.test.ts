import path from 'node:path';
import { GceApi } from '../../provider/cloud/gce/api';
import { GceClient } from '../../provider/cloud/gce/client';
import { httpTransport } from '../../provider/cloud/http-transport';
import { YandexApi } from '../../provider/cloud/yandex/api';
import { YandexClient } from '../../provider/cloud/yandex/client';
import { startCloud } from '../../sdk/testing';
import { newCloud } from '../simulator/support';
import { scratchDirectory } from '../support/process';

describe.each([
  ['in memory', () => ({})],
  ['in a directory', () => ({ directory: scratchDirectory() })],
  ['served', () => ({ serve: true })],
])('a cloud %s', (place, options) => {
  let cloud, gce, yandex;
  beforeEach(async () => {
    cloud = await startCloud(options());
    const [origin, transport] =
      place === 'served' ? [cloud.url, httpTransport] : ['http://localhost', cloud.send];
    const connection = (root) => ({ transport, authorize: () => ({ baseUrl: origin + root, headers: {} }) });
    gce = new GceClient(new GceApi(connection('/compute/v1')));
    yandex = new YandexClient(new YandexApi(connection('')));
  });
  afterEach(() => cloud.close());

  test("serves our clients, and logs their requests but not the test's own", async () => {
    const web = await cloud.addVm({ name: 'web', machineType: 'n2-standard-4', labels: { tier: 'web' } });
    const db = await cloud.addVm({ name: 'db', platformId: 'standard-v3', labels: { tier: 'db' } });
    await cloud.change('web', { automaticRestart: false });
    await cloud.change('db', { maintenanceGracePeriod: '1m' });
    expect(await gce.list({ scope: 'demo', labels: { tier: 'web' } })).toMatchObject([{ id: web }]);
    expect(await yandex.list({ scope: 'demo' })).toMatchObject([{ id: db, labels: { tier: 'db' } }]);
    expect(await cloud.writes()).toEqual([]);

    await gce.setPolicy(web, () => ({ hostErrorTimeout: 120 }));
    await yandex.setPolicy(db, () => ({ maintenancePolicy: 'RESTART' }));
    expect((await cloud.read(web)).scheduling).toMatchObject({
      automaticRestart: false,
      hostErrorTimeoutSeconds: 120,
    });
    expect(await cloud.read(db)).toMatchObject({
      maintenancePolicy: 'RESTART',
      maintenanceGracePeriod: '60s',
    });
    expect(await cloud.writes()).toMatchObject([
      { method: 'POST', body: { hostErrorTimeoutSeconds: 120 }, status: 200 },
      { method: 'PATCH', body: { updateMask: 'maintenancePolicy' }, status: 200 },
    ]);
  });

  test('denies permissions until they are given back', async () => {
    const web = await cloud.addVm({ name: 'web', machineType: 'n2-standard-4' });
    await cloud.deny('compute.instances.setScheduling');
    await expect(gce.setPolicy(web, () => ({ automaticRestart: false }))).rejects.toMatchObject({
      kind: 'denied',
    });
    await cloud.deny('*');
    await expect(yandex.list({ scope: 'demo' })).rejects.toMatchObject({ kind: 'denied' });
    await cloud.deny();
    expect(await gce.setPolicy(web, () => ({ automaticRestart: false }))).toMatchObject({ sent: true });
  });

  test('stops, starts, labels and deletes, and gives a remade VM a new uid', async () => {
    const spec = { name: 'web', machineType: 'z3-highmem-88-highlssd' };
    const id = await cloud.addVm(spec);
    const { uid } = await gce.get(id);
    await cloud.stop('web');
    await cloud.setLabels('web', { a: 'b' });
    expect(await gce.get(id)).toMatchObject({ stopped: true, labels: { a: 'b' } });
    await cloud.start('web');
    expect(await gce.get(id)).toMatchObject({ stopped: false });
    await cloud.delete('web');
    expect(await gce.get(id)).toBeUndefined();
    expect((await gce.get(await cloud.addVm(spec))).uid).not.toBe(uid);
  });

  test('adds all of a fleet or none of it', async () => {
    const good = { name: 'web', machineType: 'e2-medium', count: 600 };
    const bad = { name: 'gpu', machineType: 'a2-highgpu-1g', onHostMaintenance: 'migrate' };
    await expect(cloud.addVms(good, bad)).rejects.toThrow(/Entry 2 of vms \("gpu"\).*gce\/cannot-migrate/);
    expect(await cloud.vms()).toEqual([]);
    await cloud.addVms(good);
    expect(await gce.list({ scope: 'demo' })).toHaveLength(600);
  });
});

test('a slip is refused, with its cause', async () => {
  const cloud = await newCloud();
  await expect(cloud.deny('write')).rejects.toThrow('"write"');
  await expect(cloud.addVm({ name: 'Web', machineType: 'e2-medium' })).rejects.toThrow(
    '"Web". It must match /',
  );
  await expect(newCloud({ directory: 'http://127.0.0.1:1' })).rejects.toThrow('is a URL');
});

test('a relative directory names the cloud from anywhere', async () => {
  const directory = scratchDirectory();
  expect((await newCloud({ directory: path.relative('.', directory) })).simulator).toBe(directory);
});
