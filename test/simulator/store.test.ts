import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { gunzipSync } from 'node:zlib';
import { Backend } from '../../provider/backend';
import { openLmdbStore } from '../../provider/simulator/store/lmdb';
import { MemoryStore } from '../../provider/simulator/store/memory';
import { start, until } from '../guest/support';
import { CLI, hostward, run, scratchDirectory } from '../support/process';
import { ask, newCloud, ZONE } from './support';

describe.each([
  ['lmdb', () => openLmdbStore(scratchDirectory())],
  ['memory', () => new MemoryStore()],
])('a store in %s', (_title, open) => {
  test('keeps its keys in order, and nothing of a write that throws', async () => {
    const store = open();
    store.write(() => ['b/2', 'a', 'c', 'b/1', 'b/3'].forEach((key) => store.put(key, key)));
    store.write(() => store.remove('b/3'));
    const failing = () => {
      store.put('b/0', 'new');
      store.put('b/1', 'changed');
      store.remove('b/2');
      throw new Error('halfway');
    };
    expect(() => store.write(failing)).toThrow('halfway');
    expect(store.read(() => [...store.range('b', 'c')].map(({ value }) => value))).toEqual(['b/1', 'b/2']);
    await store.close();
  });
});

function writer(directory, ...args) {
  const child = spawn(process.execPath, [path.join(__dirname, 'fixtures/writer.cjs'), directory, ...args], {
    env: process.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const acknowledged = [];
  const lines = createInterface(child.stdout).on('line', (line) => acknowledged.push(line));
  return { child, lines, acknowledged, closed: once(child, 'close') };
}

test('eight processes writing at once, and one killed mid-write, lose no acknowledged change', async () => {
  const directory = scratchDirectory();
  const steady = Array.from({ length: 8 }, (_, index) => writer(directory, `steady${index}`, '25', '1'));
  // It spends nearly all of its time inside a write of 500 VMs.
  const doomed = writer(directory, 'doomed', '1000', '500');
  await once(doomed.lines, 'line');
  setTimeout(() => doomed.child.kill('SIGKILL'), 20);
  expect(await Promise.all([doomed, ...steady].map(({ closed }) => closed))).toEqual([
    [null, 'SIGKILL'],
    ...Array(8).fill([0, null]),
  ]);

  const cloud = await newCloud({ directory });
  const sizes = new Map();
  for (const { name } of await cloud.vms()) {
    const batch = name.replace(/-\d+$/, '');
    sizes.set(batch, (sizes.get(batch) ?? 0) + 1);
  }
  const acknowledged = [doomed, ...steady].flatMap((each) => each.acknowledged);
  expect(acknowledged.length).toBeGreaterThan(200);
  expect(acknowledged.filter((batch) => !sizes.has(batch))).toEqual([]);
  expect([...sizes].filter(([batch, size]) => size !== (batch.startsWith('doomed') ? 500 : 1))).toEqual([]);
  // The steady writers also each moved the one clock by a second, 25 times.
  expect((await cloud.clock()).now).toBe('2030-01-01T00:03:20Z');
});

test("a reader sees another process's write at once", async () => {
  const directory = scratchDirectory();
  const cloud = await newCloud({ directory, logsRequests: false });
  const count = async () => (await ask(cloud, 'GET', `${ZONE}/instances`)).body.items?.length ?? 0;
  expect(await count()).toBe(0);
  await writer(directory, 'other', '1', '2').closed;
  expect(await count()).toBe(2);
});

test('a missing store is not created by looking for it', () => {
  const directory = scratchDirectory();
  expect(new Backend({ simulator: directory }).exists()).toBe(false);
  expect(readdirSync(directory)).toEqual([]);
});

test('a directory that cannot be made is refused, with the cause', async () => {
  const cwd = scratchDirectory();
  writeFileSync(path.join(cwd, 'file'), '');
  symlinkSync('nowhere', path.join(cwd, 'link'));
  await expect(newCloud({ directory: `${cwd}/file/sim` })).rejects.toThrow('not a directory');
  await expect(newCloud({ directory: `${cwd}/link/sim` })).rejects.toThrow(
    'link is a link that leads nowhere',
  );
});

const fileOf = (directory) => path.join(directory, 'data.mdb');

async function storeWithVms() {
  const directory = scratchDirectory();
  const cloud = await newCloud({ directory });
  await cloud.addVms({ name: 'vm', machineType: 'n2-standard-4', count: 50 });
  await cloud.advance(1);
  await cloud.close();
  return directory;
}

async function removeEveryKey(directory) {
  const store = openLmdbStore(directory);
  store.write(() => [...store.range('a', 'zz')].forEach(({ key }) => store.remove(key)));
  await store.close();
}

test.each([
  ['file', (directory) => truncateSync(fileOf(directory))],
  ['database', removeEveryKey],
])('a store whose %s was emptied has vanished, until a new one is asked for', async (_title, empty) => {
  const directory = await storeWithVms();
  await empty(directory);
  const backend = new Backend({ simulator: directory });
  await expect(backend.gce.get('projects/demo/zones/us-central1-a/instances/vm-1')).rejects.toThrow(
    'There is no simulator',
  );
  expect(() => backend.assertIs(backend.name)).toThrow('whose store is gone');
  backend.create();
  expect(await backend.control.vms()).toEqual([]);
});

test.each([
  ['part of a page', (size) => size - 100],
  ['whole pages', (size) => Math.floor(size / 2 ** 15) * 2 ** 14],
])('a store that has lost %s is refused', async (_title, sizeFrom) => {
  const directory = await storeWithVms();
  truncateSync(fileOf(directory), sizeFrom(statSync(fileOf(directory)).size));
  expect(await run(process.execPath, [CLI, 'sim', 'list', '--simulator', directory])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('its data.mdb is cut short'),
  });
});

test('a sound store opens, though pages that one write took and freed never reached its file', async () => {
  const directory = scratchDirectory();
  const store = openLmdbStore(directory);
  const keys = Array.from({ length: 900 }, (_, index) => `passing/${index}`);
  store.write(() => store.put('kept', 'value'));
  for (const size of [300, 9000, 9000]) {
    store.write(() => {
      for (const key of keys) store.put(key, 'x'.repeat(size));
      for (const key of keys) store.remove(key);
    });
  }
  await store.close();
  const reopened = openLmdbStore(directory);
  expect(reopened.read(() => [...reopened.range('a', 'z')])).toEqual([{ key: 'kept', value: 'value' }]);
  await reopened.close();
});

async function storeOf(entries) {
  const directory = scratchDirectory();
  const store = openLmdbStore(directory);
  store.write(() => Object.entries(entries).forEach(([key, value]) => store.put(key, JSON.stringify(value))));
  await store.close();
  return directory;
}

test('a store of another format, or another seed, is refused', async () => {
  await expect(newCloud({ directory: await storeOf({ world: { format: 99 } }) })).rejects.toThrow(
    'has format 99',
  );
  await expect(
    newCloud({ directory: await storeOf({ world: { format: 1, seed: 1 } }), seed: 2 }),
  ).rejects.toThrow('seed 1, not 2');
});

// The file is as release 0.1.0 left it, with events under way. Users have such files: never make it again.
test('a store made by the first release opens whole, and its events run on', async () => {
  const fixture = (name) => readFileSync(path.join(__dirname, 'fixtures/0.1.0', name));
  const { served, ahead } = JSON.parse(fixture('expected.json'));
  const directory = scratchDirectory();
  writeFileSync(fileOf(directory), gunzipSync(fixture('data.mdb.gz')));
  const sim = (...args) => ['sim', ...args, '--simulator', directory, '--format', 'json'];

  const server = start([CLI, ...sim('serve', '--port', '0')]);
  await until(() => server.stdout.endsWith('\n') || server.stderr);
  expect(server.stderr).toBe('');
  const { url } = JSON.parse(server.stdout);
  for (const [route, body] of Object.entries(served))
    expect(await (await fetch(url + route)).json()).toMatchObject(body);

  const { happened } = JSON.parse((await hostward(sim('advance', '8d'))).stdout);
  expect(happened.map(({ name, kind }) => `${name} ${kind}`).sort()).toEqual(ahead);
  const cloud = await newCloud({ directory });
  await cloud.change('store', { hostErrorTimeout: 90 });
  expect((await cloud.vm('store')).policy.hostErrorTimeout).toBe('90s');
});
