import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { isRunning, linesOf, MIGRATE, serve, standIn, start, TERMINATE, until } from '../../guest/support';
import { CLI, hostward, ROOT, run, scratchDirectory } from '../../support/process';

const KEY = 'maintenance-event';
/** Holds a hook until the test lets it go on. */
const GATE = 'echo $$ > started; while [ -e started ]; do sleep 0.02; done';

function watch(service, flags, { env = {}, program = [CLI, 'watch'] } = {}) {
  const cwd = scratchDirectory();
  const watcher = start([...program, ...flags], { cwd, env: { GCE_METADATA_HOST: service.host, ...env } });
  const log = () => watcher.stdout.split('\n').slice(0, -1).map(JSON.parse);
  return Object.assign(watcher, {
    cwd,
    log,
    logged: (type) => until(() => log().find((line) => line.type === type)),
    lines: (file) => linesOf(path.join(cwd, file)),
    atGate: () => until(() => linesOf(path.join(cwd, 'started'))[0]),
    openGate: () => rmSync(path.join(cwd, 'started')),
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

test('a hook that overruns is logged, and the watch goes on', async () => {
  const service = await standIn({ [KEY]: TERMINATE });
  const watcher = watch(service, ['--on-terminate', 'sleep 600', '--hook-timeout', '0.1']);
  expect(await watcher.logged('hook-ended')).toMatchObject({ level: 'error', result: 'timed-out' });
  service.set(KEY, 'NONE');
  await until(() => watcher.stdout.includes('All clear after terminate.'));
});

test('a second signal ends a hook with all that it started', async () => {
  const hook = 'trap "" TERM; sleep 600 & echo $! > started; wait';
  const watcher = watch(await standIn({ [KEY]: TERMINATE }), ['--on-terminate', hook]);
  const pid = await watcher.atGate();
  for (const signal of ['SIGTERM', 'SIGINT']) watcher.child.kill(signal);
  expect(await watcher.ended).toBe(0);
  await until(async () => !(await isRunning(pid)));
});

test.each([
  ['SIGTERM', 0],
  ['SIGHUP', null],
])('%s lets a running hook finish', async (signal, code) => {
  const service = await standIn({ [KEY]: TERMINATE });
  const watcher = watch(service, ['--on-terminate', `${GATE}; echo saved > /dev/stderr`]);
  await watcher.atGate();
  await until(() => service.hasSeen(KEY));
  watcher.child.kill(signal);
  await until(() => !service.hasSeen(KEY));
  watcher.openGate();
  expect([await watcher.ended, watcher.stderr]).toEqual([code, 'saved\n']);
});

test.each([
  ['its reader has left', ({ stdout, stderr }) => [stdout.destroy(), stderr.destroy()]],
  ['its reader has stalled', ({ stderr }) => stderr.pause()],
  ['the watcher was killed', (child) => child.kill('SIGKILL') && once(child, 'exit')],
])('a hook that prints runs to its end when %s', async (_, cutOff) => {
  const hook = `${GATE}; set -e; head -c 4000000 /dev/zero; echo draining >&2; echo drained > out`;
  const watcher = watch(await standIn({ [KEY]: TERMINATE }), ['--on-terminate', hook]);
  await watcher.atGate();
  await cutOff(watcher.child);
  watcher.openGate();
  await until(() => watcher.lines('out').length === 1);
  watcher.child.stderr.resume();
});

test('a hook ends without the daemon that it starts', async () => {
  const watcher = watch(await standIn({ [KEY]: MIGRATE }), ['--on-migrate', `(${GATE}) & exit 3`]);
  expect(await watcher.logged('hook-ended')).toMatchObject({ error: 'exited with code 3' });
  await watcher.atGate();
  watcher.openGate();
});

test.each(['HOME', 'XDG_STATE_HOME', 'STATE_DIRECTORY'])(
  'with no --state-file, the all-clear follows a reboot through $%s',
  async (variable) => {
    const env = { HOSTWARD_STATE_DIRECTORY: '', STATE_DIRECTORY: '', XDG_STATE_HOME: '' };
    env[variable] = scratchDirectory();
    async function boot(value, onClear) {
      const service = await standIn({ [KEY]: value });
      const watcher = watch(service, ['--on-clear', onClear], { env });
      await until(() => service.hasSeen(KEY));
      watcher.child.kill();
      await watcher.ended;
      return watcher.stderr;
    }
    const resume = 'echo $HOSTWARD_EVENT_AFTER';
    expect([
      await boot(TERMINATE, resume),
      await boot('NONE', 'echo another watcher'),
      await boot('NONE', resume),
    ]).toEqual(['', '', 'terminate\n']);
    expect(readdirSync(env[variable])).not.toEqual([]);
  },
);

test('a state file in a directory that takes no entries is refused at once', async () => {
  const script = 'rmdir "$PWD"; exec "$0" "$1" watch --state-file ./a/b/state';
  expect(await run('sh', ['-c', script, process.execPath, CLI], { cwd: scratchDirectory() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Cannot keep the watcher's state in ./a/b/state: ENOENT"),
  });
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
