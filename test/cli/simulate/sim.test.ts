import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { readFleetFile } from '../../../provider/cli/simulate/fleet-file';
import { newCloud } from '../../simulator/support';
import { CLI, hostward, scratchDirectory } from '../../support/process';

const FLEET =
  'vms:\n  - name: db\n    platformId: standard-v3\n    maintenancePolicy: restart\n    maintenanceGracePeriod: 1m\n';

function fileOf(content, name = 'fleet.yaml') {
  const file = path.join(scratchDirectory(), name);
  writeFileSync(file, content);
  return file;
}

const simOn =
  (simulator) =>
  (...args) =>
    hostward(['sim', ...args], { env: { HOSTWARD_SIMULATOR: simulator } });

test('the commands work on a served simulator, whose clock can run by itself', async () => {
  const flags = ['--port', '0', '--speed', '600', '--simulator', scratchDirectory()];
  const server = spawn(process.execPath, [CLI, 'sim', 'serve', ...flags], { env: process.env });
  try {
    const [url] = await once(createInterface(server.stdout), 'line');
    const sim = simOn(url);
    expect((await sim('load', fileOf(FLEET))).stdout).toContain('Loaded 1 VM ');
    expect(JSON.parse((await sim('event', '--all', 'host-error', '--format', 'json')).stdout)).toMatchObject({
      hit: 1,
    });
    while ((await (await fetch(`${url}/sim/vm?vm=db`)).json()).phase !== 'running') await sleep(20);
    expect((await sim('outbox')).stdout).toContain('Failure of db');
    expect(await sim('exec', 'db', '--', 'sh', '-c', 'exit 7')).toMatchObject({ code: 7 });
  } finally {
    server.kill();
  }
});

test('a mistake gets one line and exit code 2', async () => {
  const directory = scratchDirectory();
  const cloud = await newCloud({ directory });
  await cloud.addVms(...['a', 'b'].map((folderId) => ({ name: 'twin', platformId: 'amd-v1', folderId })), {
    name: 'db',
    platformId: 'amd-v1',
  });
  const mistakes = [
    [directory, ['event', 'db', 'explode'], '"explode" is not an event'],
    [directory, ['event', 'maintenance'], 'Give a VM and an event'],
    [directory, ['event', 'twin', 'maintenance'], '2 VMs are named "twin"'],
    [directory, ['advance', '2y'], 'is not a duration'],
    [directory, ['advance', '400d'], 'at most 366d'],
    [directory, ['exec', 'db', '--', 'no-such-program'], 'Could not run "no-such-program"'],
    [directory, ['load', directory], 'cannot be read: illegal operation on a directory'],
    [scratchDirectory(), ['list'], 'There is no simulator in'],
    [path.dirname(fileOf('not a store'.repeat(1000), 'data.mdb')), ['list'], 'Could not open the simulator'],
    ['http://127.0.0.1:1', ['list'], 'No simulator answers'],
  ];
  for (const [simulator, args, text] of mistakes) {
    const { code, stderr } = await simOn(simulator)(...args);
    expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(text)]]);
  }
});

describe('a fleet file', () => {
  async function load(content, name = undefined) {
    const cloud = await newCloud();
    await cloud.load(await readFleetFile(fileOf(content, name)));
    return cloud.vms();
  }

  test('means the same with a byte order mark, with CRLF, in UTF-16 and as JSON', async () => {
    const json =
      '\ufeff{"vms":[{"name":"db","platformId":"standard-v3","maintenancePolicy":"RESTART","maintenanceGracePeriod":60}]}';
    const clean = await load(FLEET);
    expect(await load(`\ufeff${FLEET.replaceAll('\n', '\r\n')}`)).toEqual(clean);
    expect(await load(Buffer.from(`\ufeff${FLEET}`, 'utf16le'))).toEqual(clean);
    expect(await load(json, 'fleet.json')).toEqual(clean);
  });

  test('is refused as JSON that is cut off or nests without end', async () => {
    await expect(load('{"vms": [', 'fleet.json')).rejects.toThrow('fleet.json: It is not JSON');
    await expect(load('['.repeat(1e5) + ']'.repeat(1e5), 'fleet.json')).rejects.toThrow('nests too deep');
  });

  test('keeps labels as they were typed, and takes anchors', async () => {
    const first =
      '- &base { name: a, platformId: amd-v1, labels: { version: 1.10, live: no, zip: 007 }, metadata: }';
    const rest = Array.from({ length: 150 }, (_, index) => `- { <<: *base, name: b${index} }`);
    const vms = await load(['vms:', first, ...rest].join('\n'));
    expect(vms.map(({ labels }) => labels)).toEqual(
      Array(151).fill({ version: '1.10', live: 'no', zip: '007' }),
    );
  });

  test.each([
    ['nothing', '', 'a list under "vms"'],
    ['bad YAML', 'vms: [', 'line 1'],
    ['a key twice', `${FLEET}    name: other\n`, 'The key "name" is given twice, at line 6'],
    [
      'a slip',
      `${FLEET}    lables: {}\n`,
      'Entry 1 of vms ("db"): There is no field "lables". Did you mean "labels"?',
    ],
    [
      'a nested slip',
      'vms: [{ name: a, machineType: e2-medium, scheduling: { preemtible: true } }]',
      '"scheduling.preemtible"',
    ],
    ['no machine', 'vms: [{ name: a }]', 'Give either a machineType'],
    [
      'a name twice',
      FLEET + FLEET.slice(5),
      'Entry 2 of vms ("db"): Instance with name "db" already exists. Nothing was loaded.',
    ],
    ['a bad duration', FLEET.replace('1m', 'soon'), '"soon" is not a duration'],
    ['an illegal policy', FLEET.replace('1m', '2m'), 'yandex/grace-too-long'],
    ['too many VMs', `${FLEET}    count: 100001\n`, 'at most 100000 VMs'],
    ['too many bytes', '#'.repeat(17 * 2 ** 20), 'limit of 16 MiB'],
    [
      'a count of large VMs',
      `${FLEET}    count: 1000\n    metadata: { a: ${'x'.repeat(70_000)} }`,
      'at most 64 MiB',
    ],
    ['a legacy encoding', Buffer.from(`${FLEET}    metadata: { a: é }`, 'latin1'), 'It is not UTF-8'],
  ])('is refused for %s', async (_title, content, text) => {
    await expect(load(content)).rejects.toThrow(text);
  });
});
