import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { isRunning, linesOf, MIGRATE, serve, standIn, start, TERMINATE, until } from '../../guest/support';
import { CLI, hostward, ROOT, scratchDirectory } from '../../support/process';

const KEY = 'maintenance-event';

function watch(service, flags, { env = {}, program = [CLI, 'watch'] } = {}) {
  const cwd = scratchDirectory();
  const watcher = start([...program, ...flags], { cwd, env: { GCE_METADATA_HOST: service.host, ...env } });
  const log = () => watcher.stdout.split('\n').slice(0, -1).map(JSON.parse);
  return Object.assign(watcher, {
    cwd,
    log,
    logged: (type) => until(() => log().find((line) => line.type === type)),
    lines: (file) => linesOf(path.join(cwd, file)),
  });
}

test('the one-file build runs a hook away from any package, past proxies, and exits 0 on SIGTERM', async () => {
  const copy = path.join(scratchDirectory(), 'hostward-watch.js');
  copyFileSync(path.join(ROOT, 'dist/hostward-watch.js'), copy);
  const proxy = jest.fn((_, response) => response.end('NONE'));
  const url = `http://${await serve(proxy)}`;
  const watcher = watch(
    await standIn({ [KEY]: MIGRATE }),
    ['--on-migrate', 'echo "$HOSTWARD_EVENT $HOSTWARD_EVENT_VALUE"', '--listen', '0'],
    { program: [copy], env: { HTTP_PROXY: url, http_proxy: url, NODE_USE_ENV_PROXY: '1' } },
  );
  expect(await watcher.logged('hook-ended')).toMatchObject({ level: 'info', kind: 'migrate', result: 'ok' });
  watcher.child.kill('SIGTERM');
  expect(await watcher.ended).toBe(0);
  expect(watcher.stderr).toContain(`migrate ${MIGRATE}\n`);
  expect(watcher.log().at(-1).type).toBe('stopped');
  expect(proxy).not.toHaveBeenCalled();
});

test('metadata reaches a hook as text in its environment', async () => {
  const body = JSON.stringify({
    type: 'SCHEDULED',
    windowStartTime: '2030-01-01T00:00:00Z',
    note: `'$(touch a)'; touch b`,
  });
  const watcher = watch(await standIn({ 'upcoming-maintenance': body }), [
    '--on-upcoming',
    'printenv HOSTWARD_EVENT_VALUE > seen; printenv HOSTWARD_WINDOW_START >> seen',
  ]);
  await watcher.logged('hook-ended');
  expect(watcher.lines('seen')).toEqual([body, '2030-01-01T00:00:00.000Z']);
  expect(readdirSync(watcher.cwd)).toEqual(['seen']);
});

test('a hook that hangs is ended with all that it started', async () => {
  const service = await standIn({ [KEY]: TERMINATE });
  const hook = 'trap "" TERM; sleep 60 & echo $! > pid; wait';
  const watcher = watch(service, ['--on-terminate', hook, '--hook-timeout', '0.5', '--on-clear', 'exit 3']);
  expect(await watcher.logged('hook-ended')).toMatchObject({ level: 'error', result: 'timed-out' });
  service.set(KEY, 'NONE');
  await until(() => watcher.stdout.includes('The clear hook failed: exited with code 3.'));
  expect(watcher.lines('pid')).toHaveLength(1);
  await until(async () => !(await isRunning(watcher.lines('pid')[0])));
});

test('SIGTERM lets a running hook finish', async () => {
  const watcher = watch(await standIn({ [KEY]: TERMINATE }), [
    '--on-terminate',
    'sleep 0.4; echo saved > out',
  ]);
  await watcher.logged('event');
  watcher.child.kill('SIGTERM');
  expect(await watcher.ended).toBe(0);
  expect(watcher.lines('out')).toEqual(['saved']);
});

test('hooks still run when nobody reads the log', async () => {
  const service = await standIn({ [KEY]: MIGRATE });
  const watcher = watch(service, ['--on-clear', 'echo ran > out']);
  watcher.child.stdout.destroy();
  await until(() => service.hasSeen(KEY));
  service.set(KEY, 'NONE');
  await until(() => watcher.lines('out').length === 1);
});

test('a dry run logs the hook, and neither runs it nor keeps state', async () => {
  const flags = ['--dry-run', '--on-migrate', 'touch ran', '--state-file', 'state'];
  const watcher = watch(await standIn({ [KEY]: MIGRATE }), flags);
  expect(await watcher.logged('dry-run')).toMatchObject({ kind: 'migrate', command: 'touch ran' });
  watcher.child.kill('SIGINT');
  expect(await watcher.ended).toBe(0);
  expect(['ran', 'state'].filter((file) => existsSync(path.join(watcher.cwd, file)))).toEqual([]);
});

test('serves metrics and health on loopback', async () => {
  const service = await standIn({ [KEY]: MIGRATE });
  const watcher = watch(service, ['--listen', '0', '--on-migrate', 'false']);
  const { url } = await watcher.logged('listening');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  await watcher.logged('hook-ended');
  expect((await (await fetch(`${url}/metrics`)).text()).split('\n')).toEqual(
    expect.arrayContaining([
      'hostward_watch_up 1',
      'hostward_watch_events_total{kind="migrate"} 1',
      'hostward_watch_hooks_total{kind="migrate",result="failed"} 1',
    ]),
  );
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  service.set(KEY, undefined);
  await until(async () => (await fetch(`${url}/healthz`)).status === 503);
});

test.each([
  [['--on-migrate', ' '], 'The command is empty.'],
  [['--on-migrate', 'a', '--on-migrate', 'b'], 'An event has one hook'],
  [['--listen', 'everywhere'], '"everywhere" is not an address to listen on.'],
  [['--listen', '0', '--hook-timeout', 'soon'], '"soon" is not a duration.'],
])('refuses %j', async (flags, message) => {
  expect(await hostward(['watch', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
