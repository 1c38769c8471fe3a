/** With no simulator set: credentials, no control API and real time, against a stand-in on loopback. */
import { startStandIn } from '../../cloud/stand-in';
import { json } from '../../cloud/support';
import { hostward } from '../../support/process';

let standIn;
beforeEach(async () => {
  standIn = await startStandIn(
    { name: 'web', machineType: 'n2-standard-4' },
    { name: 'db', platformId: 'standard-v3' },
  );
});

const run = (...args) => hostward(args, { env: standIn.signedIn() });

/** Has each request go through `act`, which forwards it by calling its second argument. */
function intercept(act) {
  const { transport } = standIn;
  standIn.transport = (request) => act(request, () => transport(request));
}

test('status exits with 1 for a policy that breaks a rule', async () => {
  intercept(async (_, forward) => {
    const { instances } = JSON.parse((await forward()).body);
    return json({
      instances: instances?.map((vm) => ({
        ...vm,
        maintenancePolicy: 'RESTART',
        maintenanceGracePeriod: '600s',
      })),
    });
  });
  const { code, stdout } = await run('status', '--folder', 'demo');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^NAME[^]*error +maintenanceGracePeriod[^]*1 error/);
});

test('drill watches the VM while the operation lasts, and exits with 1 if it did not do as expected', async () => {
  let looks = 0;
  intercept(async ({ url }, forward) => {
    if (url.includes(':simulate') || url.startsWith('/operations/'))
      return json({ id: 'op', done: looks > 2 });
    if (url.endsWith(standIn.ids[1]) && ++looks === 3) await standIn.cloud.delete('db');
    return url.includes('/operations?') ? json({}) : forward();
  });
  await standIn.cloud.change('db', { maintenancePolicy: 'MIGRATE' });
  const { code, stdout } = await run('drill', standIn.ids[1], '--yes', '--format', 'json');
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({
    code: 1,
    simulated: false,
    expected: 'migrate',
    observed: 'delete',
  });
});

test('drill waits in real time for an event that outlasts its operation', async () => {
  intercept(async ({ url }, forward) => {
    const reply = await forward();
    if (url.includes('/operations?')) await standIn.cloud.advance('2m');
    return reply;
  });
  const { code, stdout } = await run('drill', standIn.ids[0], '--yes');
  expect(code).toBe(0);
  expect(stdout).toMatch(/^web \(n2[^]*for up to 16m\.\n.* migrated [^]*web migrated live/);
});

test('a name needs its project or folder', async () => {
  expect((await run('history', 'web')).stderr).toMatch(/add --project or --folder/);
  expect(standIn.used).toEqual([]);
  expect(await run('history', 'web', '--project', 'demo')).toMatchObject({ code: 0 });
});
