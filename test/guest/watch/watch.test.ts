import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { metadataOrigin } from '../../../provider/guest/watch/metadata';
import { watchMaintenance } from '../../../sdk/watch';
import { scratchDirectory } from '../../support/process';
import { afterThisTest, MIGRATE, standIn, TERMINATE, until } from '../support';

const KEY = 'maintenance-event';
const forever = () => new Promise(() => undefined);

function watch(service, options = {}) {
  const [events, reports, controller] = [[], [], new AbortController()];
  const record = (event) => events.push(event);
  const done = watchMaintenance({
    ...Object.fromEntries(
      ['Migrate', 'Terminate', 'Preempt', 'Upcoming', 'Clear'].map((on) => [`on${on}`, record]),
    ),
    onReport: (report) => reports.push(report),
    metadataHost: service.host,
    signal: controller.signal,
    stopTimeout: 0.01,
    ...options,
  });
  const stop = () => {
    controller.abort();
    return done;
  };
  afterThisTest(stop);
  const reported = (type) => reports.filter((report) => report.type === type);
  const kinds = () => events.map(({ kind }) => kind);
  return {
    events,
    kinds,
    stop,
    reported,
    ready: (key = KEY) => until(() => reported('key-readable').some((report) => report.key === key)),
    /** Changes the key, and waits until the watcher has noticed. */
    async sees(value, key = KEY) {
      const before = reported('event').length;
      service.set(key, value);
      await until(() => reported('event').length > before);
    },
  };
}

describe('reading', () => {
  test('reads the key at once, then long-polls with its ETag', async () => {
    const service = await standIn();
    watch(service);
    await until(() => service.reads().length >= 2);
    expect(service.reads().slice(0, 2)).toMatchObject([
      { headers: { 'metadata-flavor': 'Google' } },
      { query: { wait_for_change: 'true', last_etag: Buffer.from('NONE').toString('hex') } },
    ]);
    expect(service.reads()[0].query).toEqual({});
  });

  test('acts on a notice that was there before it started, once however often it is read', async () => {
    const service = await standIn({ [KEY]: `${TERMINATE}\n` }, { longPoll: false });
    const [started, watcher] = [performance.now(), watch(service)];
    await until(() => service.reads().length >= 3);
    expect(watcher.events).toEqual([{ kind: 'terminate', value: TERMINATE, seenAt: expect.any(String) }]);
    await watcher.sees('NONE');
    // Timers never fire early, so this holds however slow the machine is.
    expect(service.reads().length).toBeLessThan(5 + (performance.now() - started) / 500);
  });

  test.each([
    ['a 503', (response) => response.writeHead(503).end('NONE'), 'HTTP 503'],
    ['a redirect', (response) => response.writeHead(302, { Location: '/' }).end(), 'HTTP 302'],
    ['a reset', (response) => response.socket.resetAndDestroy(), 'ECONNRESET'],
    ['a web page', (response) => response.end('<html>'), 'unexpected value "<html>"'],
    ['an empty answer', (response) => response.end(), 'unexpected value ""'],
    ['bytes that are not HTTP', (response) => response.socket.end('\0\0\0'), 'Parse Error'],
    [
      'half an answer',
      (response) => response.socket.end('HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nNONE'),
      'aborted',
    ],
    ['a huge answer', (response) => response.end('x'.repeat(1e6)), 'longer than 16384'],
  ])('outlives %s, and takes it for neither an all-clear nor a new notice', async (_, fault, error) => {
    const service = await standIn({ [KEY]: MIGRATE });
    const watcher = watch(service);
    await watcher.ready();
    service.fail(fault);
    await until(() => watcher.reported('key-readable').length === 2);
    expect(watcher.reported('read-failed')).toMatchObject([{ error: expect.stringContaining(error) }]);
    expect(watcher.kinds()).toEqual(['migrate']);
  });

  test('leaves a key that does not exist alone', async () => {
    const service = await standIn({}, { longPoll: false });
    const watcher = watch(service);
    await until(() => service.reads().length >= 4);
    await watcher.stop();
    expect([service.reads('preempted').length, service.reads('upcoming-maintenance').length]).toEqual([1, 1]);
  });

  test('a key that vanishes for a moment is no all-clear', async () => {
    const service = await standIn({ [KEY]: MIGRATE });
    const watcher = watch(service);
    await watcher.ready();
    service.fail((response) => response.writeHead(404).end());
    await until(() => watcher.reported('key-readable').length === 2);
    expect(watcher.kinds()).toEqual(['migrate']);
  });

  test('does not go through the global agent, which may lead to a proxy', async () => {
    const throughAgent = jest.spyOn(http.globalAgent, 'addRequest');
    await watch(await standIn()).ready();
    expect(throughAgent).not.toHaveBeenCalled();
  });

  test('takes a last look when told to stop, since a power-off can overtake its notice', async () => {
    const service = await standIn({ preempted: 'FALSE' }, { longPoll: false });
    const watcher = watch(service);
    service.set('preempted', 'TRUE');
    await watcher.stop();
    expect(watcher.kinds()).toEqual(['preempt']);
  });

  test.each(['127.0.0.1:81', ' http://127.0.0.1:81/ '])('%j names a metadata service', (host) => {
    expect(metadataOrigin(host)).toBe('http://127.0.0.1:81');
  });

  test.each([
    [{ metadataHost: '127.0.0.1:1/path' }, 'is not the address of a metadata service'],
    [{ hookTimeout: 'soon' }, '"soon" is not a duration'],
    [{ hookTimeout: 0 }, 'cannot be a time limit'],
    [{ stopTimeout: '25h' }, 'at most "24h"'],
    [{ stateFile: '/dev/null/state' }, "Cannot keep the watcher's state in /dev/null/state"],
  ])('refuses %j', (options, message) => expect(watchMaintenance(options)).rejects.toThrow(message));
});

describe('upcoming maintenance', () => {
  const UPCOMING = 'upcoming-maintenance';
  const announcement = (maintenanceStatus, day) =>
    JSON.stringify({ type: 'SCHEDULED', maintenanceStatus, windowStartTime: `2030-01-0${day}T00:00:00Z` });

  test('is one event until its window moves', async () => {
    const service = await standIn({ [UPCOMING]: 'NONE' });
    const watcher = watch(service);
    await watcher.sees(announcement('PENDING', 1), UPCOMING);
    await watcher.sees(announcement('PENDING', 2), UPCOMING);
    service.set(UPCOMING, announcement('ONGOING', 1));
    await until(() => service.hasSeen(UPCOMING));
    await watcher.sees('NONE', UPCOMING);
    expect(watcher.events).toMatchObject([
      { kind: 'upcoming', upcoming: { windowStart: '2030-01-01T00:00:00.000Z' } },
      { kind: 'upcoming', upcoming: { windowStart: '2030-01-02T00:00:00.000Z' } },
      { kind: 'clear', after: 'upcoming' },
    ]);
  });

  test('does not hold back the all-clear of a migration', async () => {
    const watcher = watch(await standIn({ [UPCOMING]: 'NONE' }));
    await watcher.sees(MIGRATE);
    await watcher.sees(announcement('PENDING', 1), UPCOMING);
    await watcher.sees('NONE');
    expect(watcher.events.at(-1)).toMatchObject({ kind: 'clear', after: 'migrate' });
  });
});

describe('hooks', () => {
  test('each event runs its hook once', async () => {
    const watcher = watch(await standIn({ preempted: 'FALSE' }));
    for (const value of [MIGRATE, 'NONE', MIGRATE, TERMINATE, 'NONE']) await watcher.sees(value);
    await watcher.sees('TRUE', 'preempted');
    expect(watcher.kinds()).toEqual(['migrate', 'clear', 'migrate', 'terminate', 'clear', 'preempt']);
  });

  test('one that throws or hangs is reported, and the watch goes on', async () => {
    let hanging;
    const watcher = watch(await standIn(), {
      hookTimeout: '50ms',
      onMigrate() {
        throw new Error('no quorum');
      },
      onTerminate(_, signal) {
        hanging = signal;
        return forever();
      },
    });
    for (const value of [MIGRATE, TERMINATE, 'NONE']) await watcher.sees(value);
    await until(() => watcher.reported('hook-ended').length === 3);
    expect(watcher.reported('hook-ended')).toMatchObject([
      { kind: 'migrate', result: 'failed', error: 'no quorum' },
      { kind: 'terminate', result: 'timed-out', error: 'still running after 0.05s' },
      { kind: 'clear', result: 'ok' },
    ]);
    expect(hanging.aborted).toBe(true);
  });

  test('an all-clear that waits for a hook is dropped when a new notice comes', async () => {
    let finish;
    const watcher = watch(await standIn(), { onMigrate: () => new Promise((resolve) => (finish = resolve)) });
    for (const value of [MIGRATE, 'NONE', TERMINATE]) await watcher.sees(value);
    finish();
    await watcher.sees('NONE');
    expect(watcher.events).toMatchObject([{ kind: 'terminate' }, { kind: 'clear', after: 'terminate' }]);
  });

  test.each([
    ['follows it without a break', [TERMINATE, MIGRATE, 'NONE']],
    ['comes after its all-clear has failed', [TERMINATE, 'NONE', MIGRATE, 'NONE']],
  ])('a termination is still undone if a migration %s', async (_, values) => {
    const onClear = jest.fn(() => Promise.reject(new Error('no API server')));
    const watcher = watch(await standIn(), { onClear });
    for (const value of values) await watcher.sees(value);
    expect(onClear.mock.lastCall[0].after).toBe('terminate');
  });

  test('no more than 16 run at once', async () => {
    const onMigrate = jest.fn(forever);
    const watcher = watch(await standIn(), { onMigrate, onTerminate: onMigrate });
    for (let count = 0; count < 17; count++) await watcher.sees(count % 2 ? MIGRATE : TERMINATE);
    expect(onMigrate).toHaveBeenCalledTimes(16);
    expect(watcher.reported('hook-ended')).toMatchObject([{ error: '16 hooks are still running' }]);
  });

  test('one that outlasts the stop timeout is aborted', async () => {
    const watcher = watch(await standIn(), { onMigrate: forever });
    await watcher.sees(MIGRATE);
    await watcher.stop();
    expect(watcher.reported('hook-ended')).toMatchObject([{ result: 'stopped' }]);
  });
});

describe('the state file', () => {
  test('carries the all-clear over a reboot, until a hook has given it', async () => {
    const stateFile = path.join(scratchDirectory(), 'state');
    const boot = async (value, options = {}) => {
      const watcher = watch(await standIn({ [KEY]: value }), { stateFile, ...options });
      await watcher.ready();
      await watcher.stop();
      return watcher.events;
    };
    expect(await boot(TERMINATE)).toMatchObject([{ kind: 'terminate' }]);
    await boot('NONE', { onClear: () => Promise.reject(new Error('no API server yet')) });
    expect(await boot('NONE')).toMatchObject([{ kind: 'clear', after: 'terminate' }]);
    expect(await boot('NONE')).toEqual([]);
  });

  test('is never a file that holds something else', async () => {
    const stateFile = path.join(scratchDirectory(), 'notes');
    writeFileSync(stateFile, 'mine');
    await expect(watchMaintenance({ stateFile })).rejects.toThrow('is not a state file');
    expect(readFileSync(stateFile, 'utf8')).toBe('mine');
  });
});
