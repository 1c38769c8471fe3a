/** Runs the acceptance test as a user would, with a stand-in where the cloud would be. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startStandIn } from '../cloud/stand-in';
import { isWrite, json } from '../cloud/support';
import { ROOT, run } from '../support/process';

let standIn;
beforeEach(async () => {
  const kept = { labels: { tier: 'db' }, metadata: { 'user-data': 'keep me' } };
  standIn = await startStandIn(
    { name: 'web', project: 'my-project', machineType: 'n2-standard-4', hostErrorTimeout: 120, ...kept },
    {
      name: 'db',
      folderId: 'my-folder',
      platformId: 'standard-v3',
      maintenancePolicy: 'RESTART',
      maintenanceGracePeriod: 45,
      ...kept,
    },
  );
});

/** Runs the manual's command for this VM, and expects the VM to be left as it was found. */
async function accept(name) {
  const page = readFileSync(path.join(ROOT, 'docs/credentials.md'), 'utf8');
  const [line] = new RegExp(`^npm run acceptance -- ${name} .*`, 'm').exec(page);
  const before = await standIn.cloud.read(name);
  const result = await run('sh', ['-c', line], {
    cwd: ROOT,
    env: { ...standIn.signedIn(), npm_config_loglevel: 'silent' },
  });
  expect(await standIn.cloud.read(name)).toEqual(before);
  return result;
}

test.each(['web', 'db'])('passes on %s', async (name) => {
  const { code, stdout, stderr } = await accept(name);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout.match(/^ok /gm)).toHaveLength(7);
  expect(await standIn.cloud.writes()).toHaveLength(4);
});

test('fails on a cloud that does not clear a field, and still puts the policy back', async () => {
  const { transport } = standIn;
  standIn.transport = async (request) =>
    isWrite(request) && request.body.includes(':null')
      ? json({ name: 'op', status: 'DONE' })
      : transport(request);
  expect(await accept('web')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^FAILED .*hostErrorTimeout is 330, not "default"/),
  });
});

test('puts the policy back after Ctrl-C', async () => {
  const before = await standIn.cloud.read('db');
  const env = { ...process.env, ...standIn.signedIn() };
  // In a process group of its own, to be signalled as a terminal would.
  const child = spawn('npm', ['run', 'acceptance', '--', standIn.ids[1]], { cwd: ROOT, env, detached: true });
  const { transport } = standIn;
  standIn.transport = async (request) => {
    if (isWrite(request)) {
      standIn.transport = transport;
      process.kill(-child.pid, 'SIGINT');
      await sleep(300);
    }
    return transport(request);
  };
  child.stdout.resume();
  await once(child, 'close');
  expect(await standIn.cloud.writes()).toHaveLength(2);
  expect(await standIn.cloud.read('db')).toEqual(before);
});
