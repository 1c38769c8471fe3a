import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchDirectory } from '../support/process';

export const MIGRATE = 'MIGRATE_ON_HOST_MAINTENANCE';
export const TERMINATE = 'TERMINATE_ON_HOST_MAINTENANCE';

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
export const afterThisTest = (cleanUp) => cleanUps.push(cleanUp);

/** Only ends a wait that would never end, so it is far more than the busiest machine needs. */
export const PATIENCE_MS = 120_000;

/** Waits until `probe` gives something truthy, and returns that. */
export async function until(probe) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(10)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Never came true: ${probe}`);
}

export const linesOf = (file) =>
  existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];

/** A process that has ended but was never reaped does not count. */
export async function isRunning(pid) {
  const ps = spawn('ps', ['-o', 'stat=', '-p', String(pid)]);
  return /^\s*[^Z\s]/.test((await ps.stdout.toArray()).join(''));
}

export async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterThisTest(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

/** A metadata service that misbehaves on demand, which the simulator's never does. */
export async function standIn(values = {}, { longPoll = true } = {}) {
  values = { 'maintenance-event': 'NONE', ...values };
  const [requests, faults, waiting] = [[], [], new Set()];
  const etagOf = (key) => Buffer.from(values[key]).toString('hex');

  const host = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://stand-in');
    const key = pathname.replace('/computeMetadata/v1/instance/', '');
    requests.push({ key, query: Object.fromEntries(searchParams), headers: request.headers });
    const answer = () => {
      if (key === 'maintenance-event' && faults.length > 0) faults.shift()(response);
      else if (values[key] === undefined) response.writeHead(404).end();
      else if (longPoll && searchParams.get('last_etag') === etagOf(key)) waiting.add(answer);
      else response.writeHead(200, { ETag: etagOf(key) }).end(values[key]);
    };
    answer();
  });
  const wake = () => [...waiting].forEach((answer) => waiting.delete(answer) && answer());

  return {
    host,
    reads: (key = 'maintenance-event') => requests.filter((request) => request.key === key),
    hasSeen: (key) => requests.findLast((request) => request.key === key)?.query.last_etag === etagOf(key),
    set(key, value) {
      values[key] = value;
      wake();
    },
    /** Answers the next read of maintenance-event, or the one that is waiting. */
    fail(fault) {
      faults.push(fault);
      wake();
    },
  };
}

/** Starts a Node program that the test talks to while it runs. */
export function start(args, { cwd = undefined, env = {} } = {}) {
  // A watcher keeps its state there, and would else keep it in the developer's home.
  const HOSTWARD_STATE_DIRECTORY = scratchDirectory();
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, HOSTWARD_STATE_DIRECTORY, ...env },
  });
  const ended = once(child, 'close').then(([code]) => code);
  const program = { child, ended, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (program[stream] += chunk));
  afterThisTest(() => child.kill() && ended);
  return program;
}
