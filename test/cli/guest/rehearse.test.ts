import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isRunning, linesOf, start, until } from '../../guest/support';
import { snippets } from '../../support/docs';
import { CLI, hostward, ROOT, scratchDirectory } from '../../support/process';

const GPU = '--machine a2-highgpu-1g';
const YANDEX = '--machine standard-v3 --policy restart --grace';
/** Ends as soon as the program reads a key, however slowly it starts. */
const WARM_UP = '--warm-up=120';
const onLinux = process.platform === 'linux' ? test.concurrent : test.skip;

/** A program that says when it is up by reading a key that never changes here. */
const deaf = (code) => [
  process.execPath,
  '-e',
  `${code}; setInterval(() => {}, 1000);
   http.get('http://' + process.env.GCE_METADATA_HOST + '/computeMetadata/v1/instance/preempted',
     { headers: { 'Metadata-Flavor': 'Google' } });`,
];
const watching = (onTerminate, setUp = '') => [
  process.execPath,
  '-e',
  `${setUp}; require(${JSON.stringify(path.join(ROOT, 'dist/watch.js'))}).watchMaintenance({ onTerminate() { ${onTerminate} } })`,
];
const watcher = (...flags) => [process.execPath, CLI, 'watch', ...flags];

async function rehearse(flags, command) {
  const cwd = scratchDirectory();
  const args = ['rehearse', WARM_UP, '--format=json', ...flags.split(' '), '--', ...command];
  const { code, stdout, stderr } = await hostward(args, { cwd });
  return { code, stderr, lines: (file) => linesOf(path.join(cwd, file)), ...(stdout && JSON.parse(stdout)) };
}

function runFromManual(index, ...flags) {
  const CHECKPOINT = path.join(scratchDirectory(), 'checkpoint.json');
  const [, command, ...args] = snippets('rehearse.md', 'sh')[index].trim().split(' ');
  return hostward([command, ...flags, ...args], { cwd: ROOT, env: { CHECKPOINT } }).then((run) => ({
    ...run,
    CHECKPOINT,
  }));
}

test.concurrent('the naive example fails, and loses its work', async () => {
  const { code, stdout, CHECKPOINT } = await runFromManual(1);
  expect(stdout).toMatch(/FAIL {2}The program .* when the VM was stopped.*Saw the notice {2}no/s);
  expect([code, existsSync(CHECKPOINT)]).toEqual([1, false]);
});

test.concurrent('the example that checkpoints passes as the manual shows, and resumes', async () => {
  const { code, stdout, stderr, CHECKPOINT } = await runFromManual(0, WARM_UP);
  const withoutTimes = (text) => text.replace(/\d[\d:.hms ]*/g, '#').replace(/ +/g, ' ');
  expect(withoutTimes(stdout)).toBe(withoutTimes(snippets('rehearse.md', 'text')[0]));
  expect(stderr).toMatch(/saved step ([1-9]\d*)\nstarting at step \1\n/);
  expect([code, JSON.parse(readFileSync(CHECKPOINT, 'utf8')).step > 0]).toEqual([0, true]);
});

test.concurrent('a shutdown is measured in real seconds against the real allowance', async () => {
  const program = deaf("process.on('SIGTERM', () => setTimeout(process.exit, 1000))");
  const { code, verdict, timeline } = await rehearse(`${GPU} --no-automatic-restart`, program);
  expect(verdict).toMatchObject({ passed: true, sawNotice: false, stoppedOn: 'SIGTERM', restarted: false });
  expect(verdict.stopSeconds).toBeGreaterThan(0.99);
  expect(verdict.stopSeconds + verdict.secondsLeft).toBeCloseTo(60);
  expect(timeline.find(({ message }) => message.startsWith('Soft power-off')).seconds).toBe(3600);
  expect(code).toBe(0);
});

test.concurrent.each([
  [
    'ignores SIGTERM',
    `${GPU} --shutdown-timeout 0.3`,
    deaf("process.on('SIGTERM', () => {})"),
    'had to be killed: it still ran 0.3s',
  ],
  [
    'outlasts its grace period',
    `${YANDEX} 1s`,
    watching('', "process.on('SIGTERM', () => {})"),
    'had to be killed',
  ],
  [
    'relies on SIGTERM on Yandex Cloud',
    `${YANDEX} 60s`,
    deaf("process.on('SIGTERM', () => process.exit())"),
    'when the VM was stopped',
  ],
  [
    'crashes at the notice',
    GPU,
    watching('process.exit(3)'),
    'failed after the notice: it exited with code 3',
  ],
  [
    'has a hook that is not there',
    '--machine n2-standard-4 --spot',
    watcher('--on-preempt', './missing.sh'),
    'The preempt hook failed: exited with code 127.',
  ],
  ['cannot start twice', `${GPU} --event host-error`, deaf("fs.mkdirSync('lock')"), 'did not come back'],
  ['is unprepared, under --strict', `${GPU} --strict`, deaf(''), 'its warnings fail it'],
])('a program that %s fails', async (_, flags, program, summary) => {
  expect(await rehearse(flags, program)).toMatchObject({
    code: 1,
    verdict: { passed: false, summary: expect.stringContaining(summary) },
  });
});

onLinux("a hook's work is not skipped as idle, and its all-clear follows the restart", async () => {
  const hooks = ['--on-terminate', 'sleep 2; echo saved >> log', '--on-clear', 'echo back >> log'];
  const { code, lines, timeline } = await rehearse(`${GPU} --idle 1`, watcher(...hooks));
  expect(timeline.find(({ message }) => message.startsWith('Skips')).seconds).toBeGreaterThan(2);
  expect([code, lines('log')]).toEqual([0, ['saved', 'back']]);
});

test.concurrent('a migration is announced, noticed and cleared, and stops nothing', async () => {
  const hooks = ['upcoming', 'migrate', 'clear'].flatMap((kind) => [
    `--on-${kind}`,
    'echo $HOSTWARD_EVENT >> log',
  ]);
  const { verdict, lines } = await rehearse(
    '--machine c3-standard-4 --event scheduled-maintenance --idle 1',
    watcher(...hooks),
  );
  expect(lines('log')).toEqual(['upcoming', 'migrate', 'clear']);
  expect(verdict).toMatchObject({
    passed: true,
    sawNotice: true,
    stoppedOn: null,
    restarted: false,
    warnings: [],
  });
});

test.concurrent("a Spot VM's hook runs, although SIGTERM comes with its notice", async () => {
  const { verdict, lines } = await rehearse(
    '--machine n2-standard-4 --spot',
    watcher('--on-preempt', 'echo saved > log'),
  );
  expect(lines('log')).toEqual(['saved']);
  expect(verdict.stopSeconds + verdict.secondsLeft).toBeCloseTo(30);
});

const STUBBORN_DAEMON = `echo $(setsid sh -c 'trap "" TERM; echo $$; exec sleep 600 >&-' &) >> pids; echo $$ >> pids; exec "$@"`;

onLinux('leaves no process behind, not even a daemon', async () => {
  const { verdict, lines } = await rehearse(`${GPU} --shutdown-timeout 0.3`, [
    'sh',
    '-c',
    STUBBORN_DAEMON,
    'sh',
    ...deaf(''),
  ]);
  expect(verdict).toMatchObject({ killed: true, restarted: true });
  expect(await Promise.all(lines('pids').map(isRunning))).toEqual([false, false, false, false]);
});

test.concurrent.each([
  [`${GPU} --policy migrate`, ['true'], '--policy: a2-highgpu-1g has a GPU and cannot live-migrate.'],
  [`${GPU} --idle soon`, ['true'], '"soon" is not a duration.'],
  [GPU, ['./no-such-program'], 'Cannot start "./no-such-program"'],
  [GPU, ['false'], 'exited with code 1 before the event'],
])('there is no rehearsal of %s -- %s', async (flags, command, message) => {
  expect(await rehearse(flags, command)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('an interrupted rehearsal ends its program', async () => {
  const cwd = scratchDirectory();
  const program = ['sh', '-c', 'trap "" TERM; echo $$ > pid; exec sleep 600'];
  const rehearsal = start([CLI, 'rehearse', WARM_UP, ...GPU.split(' '), '--', ...program], { cwd });
  const pid = await until(() => linesOf(path.join(cwd, 'pid'))[0]);
  rehearsal.child.kill('SIGINT');
  expect(await rehearsal.ended).toBe(2);
  expect(rehearsal.stderr).toContain('cut short by SIGINT');
  expect(await isRunning(pid)).toBe(false);
});
