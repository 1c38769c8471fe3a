import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, hostward } from '../../support/process';
import { useSimulator } from './support';

const world = useSimulator(
  { name: 'api', machineType: 'c3-standard-4-lssd', onHostMaintenance: 'TERMINATE' },
  { name: 'inference', platformId: 'gpu-standard-v3' },
);

const phaseOf = async (vm) => (await world.cloud.vm(vm)).phase;

/** Makes the command line take the served simulator for the real cloud. */
const asRealCloud = () => ({
  GOOGLE_OAUTH_ACCESS_TOKEN: 'unused',
  GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${world.cloud.url}/compute/v1`,
});

/** Runs a command that believes it has a terminal, and answers its question once `meanwhile` is done. */
async function answering(answer, args, meanwhile = () => undefined) {
  const asTerminal = 'data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true';
  const env = { ...process.env, ...asRealCloud() };
  const child = spawn(process.execPath, ['--import', asTerminal, CLI, ...args, '--project', 'demo'], {
    env,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', async (chunk) => {
    stderr += chunk;
    if (!chunk.includes('[y/N]')) return;
    await meanwhile();
    child.stdin.end(answer);
  });
  const [code] = await once(child, 'close');
  return { code, stderr };
}

describe.each(['maintain', 'drill'])('%s', (command) => {
  beforeEach(() => world.cloud.fire('api', 'scheduled-maintenance'));

  test('says what would happen, and refuses, with no terminal and no --yes', async () => {
    const { code, stderr } = await hostward([command, 'api', '--project', 'demo'], { env: asRealCloud() });
    expect({ code, writes: await world.cloud.writes() }).toEqual({ code: 2, writes: [] });
    expect(stderr).toMatch(/restarts .* loses its local SSD data\.\n.*Add --yes/);
  });

  test('does not ask about a simulated VM', async () => {
    expect(await world.run(command, 'api')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('loses its'),
    });
    expect(await world.cloud.writes()).toHaveLength(1);
  });

  test('goes ahead on a yes', async () => {
    // A real cloud's time passes by itself.
    const passing = setInterval(() => world.cloud.advance('1m'), 100);
    const result = await answering('Y\n', [command, 'api']).finally(() => clearInterval(passing));
    expect(result).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('loses its'),
    });
    expect(await world.cloud.writes()).toHaveLength(1);
  });

  test('sends nothing if the policy changed while the question stood', async () => {
    const { stderr } = await answering('y\n', [command, 'api'], () =>
      world.cloud.change('api', { automaticRestart: false }),
    );
    expect(stderr).toMatch(/api has changed since it was read/);
    expect(await world.cloud.writes()).toEqual([]);
  });
});

test.each(['\n', 'yep\n', ''])('the answer %j is a no', async (answer) => {
  expect(await answering(answer, ['drill', 'api'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Nothing was sent'),
  });
  expect(await world.cloud.writes()).toEqual([]);
});

test.each(['api', 'inference'])('maintain starts the pending maintenance of %s now', async (vm) => {
  await world.cloud.fire(vm, 'scheduled-maintenance');
  expect(await world.json('maintain', vm, '--yes')).toMatchObject({
    code: 0,
    simulated: true,
    start: 'now',
    outcome: { action: 'restart' },
  });
  expect(await phaseOf(vm)).not.toBe('running');
});

test('maintain --at moves a Yandex task, and disrupts nothing yet', async () => {
  await world.cloud.fire('inference', 'scheduled-maintenance');
  const { stdout } = await world.run('maintain', 'inference', '--at', '2030-01-02 05:00+03:00', '--yes');
  expect(stdout).toContain('The maintenance is rescheduled.');
  expect(await world.cloud.vm('inference')).toMatchObject({
    phase: 'running',
    upcoming: '2030-01-02T02:00:00Z',
  });
});

test('drill prints each step as it sees it, and then what happened', async () => {
  const { code, stdout } = await world.run('drill', 'api', '--yes');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Simulated[^]* STOPPING\n.* terminated [^]* restarted .*\n.* RUNNING\napi restarted\. That is as expected/,
  );
});
