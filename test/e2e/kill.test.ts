/** Real engines and their plugins, killed at seeded points of an apply. `KILL_ROUNDS` asks for a long run. */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { serve } from '../../provider/simulator/server';
import { findEngine } from '../../scripts/engines/engines';
import { startCloud } from '../../sdk/testing';
import { describeWith } from '../support/engines';
import { pulumi, PulumiStack } from '../support/pulumi';
import { PluginStack } from '../support/pulumi-plugin';
import { both, CLOUDS } from './lifecycle/clouds';
import { terraformFace } from './terraform/stack';

const { KILL_ROUNDS } = process.env;
const VICTIMS = ['engine and plugin', 'plugin', 'engine'];
/** Each of the 10 VMs is written and read back, so every point is reached. */
const POINT = fc.record({ requestsAfterFirstWrite: fc.nat(15), isCarriedOut: fc.boolean() });

/** A killed Pulumi leaves its lock, which must be cancelled, and pending operations, which need no step. */
async function unlockPulumi(stack) {
  const locks = readdirSync(stack.path('.pulumi/locks'), { recursive: true });
  expect(locks).toContainEqual(expect.stringMatching(/\.json$/));
  expect(stack.checkpoint()).toContain('pending_operations');
  expect(await pulumi(stack.directory, ['cancel', '--yes'])).toMatchObject({ code: 0 });
}

/** Terraform and OpenTofu demand no step: the lock on a local state dies with the process. */
const terraformOn = (engine) => ({
  title: engine,
  engine,
  plugin: /hostward/,
  open: terraformFace(engine).open,
});

const FACES = [
  terraformOn('tofu'),
  {
    title: "Pulumi's dynamic provider",
    engine: 'pulumi',
    plugin: /dynamic-provider/,
    open: (simulator) => new PulumiStack(simulator).init(),
    afterEngineDied: unlockPulumi,
  },
  terraformOn('terraform'),
  {
    title: "Pulumi's plugin",
    engine: 'pulumi',
    plugin: /resource-hostward/,
    open: (simulator) => new PluginStack(simulator).init(),
    afterEngineDied: unlockPulumi,
  },
].slice(0, KILL_ROUNDS ? undefined : 2);

/** The engine that this test started, and all that it started in turn. */
function processesOf(engine) {
  const all = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => /(\d+) +(\d+) (.*)/.exec(line))
    .map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));
  const below = (pid) =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  const own = all.find(
    ({ parent, command }) => parent === process.pid && command.startsWith(findEngine(engine)),
  );
  return [own, ...below(own.pid)];
}

function kill(processes) {
  for (const { pid } of processes) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

/** A cloud that calls `strike` at one point of a run, before that request is answered. */
async function trappedCloud() {
  const sim = await startCloud();
  let trap;
  async function send(call) {
    const armed = trap;
    if (!armed || (armed.seen === 0 && call.method === 'GET') || armed.seen++ < armed.requestsAfterFirstWrite)
      return sim.send(call);
    trap = undefined;
    const reply = armed.isCarriedOut ? await sim.send(call) : { status: 503, body: '{}' };
    armed.strike();
    return reply;
  }
  return {
    sim,
    server: await serve({ send }),
    arm: (point, strike) => (trap = { ...point, strike, seen: 0 }),
  };
}

for (const [index, { title, engine, plugin, open, afterEngineDied }] of FACES.entries()) {
  describeWith([engine], `an apply on ${title}`, () => {
    const labels = { tier: 'web' };
    let cloud, stack, ids, program;

    beforeAll(async () => {
      cloud = await trappedCloud();
      stack = await open(cloud.server.url);
      ids = {};
      for (const { name, plain } of CLOUDS)
        ids[name] = await cloud.sim.addVms(
          { name: 'own', count: 2, ...plain },
          { name: 'web', count: 3, ...plain, labels },
        );
    });
    afterAll(() => cloud.server.close());

    // Rounds take turns at setting the fields and at dropping them, which needs the state to have survived.
    const rounds = fc
      .sample(POINT, { seed: index + 1, numRuns: Number(KILL_ROUNDS ?? 2) })
      .map((point, round) => ({ ...point, victim: VICTIMS[round % VICTIMS.length], sets: round % 2 === 0 }));

    test.each(rounds)(
      'is finished by the next, once the $victim died $requestsAfterFirstWrite requests into its writes',
      async ({ victim, sets, ...point }) => {
        program = both((each) => ({
          fleet: each.fleet({ labels, ...(sets && { prefer: 'restart', ...each.timing() }) }),
          first: each.policy({ instance: ids[each.name][0], ...(sets && each.restart) }),
          second: each.policy({ instance: ids[each.name][1], ...(sets && each.restart) }),
        }));
        let [started, killed] = [[], []];
        cloud.arm(point, () => {
          started = processesOf(engine);
          const plugins = started.slice(1).filter(({ command }) => plugin.test(command));
          killed = { engine: started.slice(0, 1), plugin: plugins, 'engine and plugin': started }[victim];
          kill(killed);
        });
        const { ok } = await stack.apply(program).finally(() => kill(started));
        expect({ ok, anyKilled: killed.length > 0 }).toEqual({ ok: false, anyKilled: true });

        if (victim !== 'plugin') await afterEngineDied?.(stack);
        expect(await stack.apply(program)).toMatchObject({ ok: true, errors: '' });
        for (const each of CLOUDS) {
          for (const id of ids[each.name]) {
            const vm = await cloud.sim.read(id);
            expect([vm.status, each.policyIn(vm)]).toEqual([
              'RUNNING',
              each.served[sets ? 'restart' : 'untouched'],
            ]);
          }
        }
      },
    );

    test('leaves, after all that, an empty plan and no write doubled', async () => {
      const { ok, changes } = await stack.plan(program);
      expect({ ok, changes }).toEqual({ ok: true, changes: {} });
      expect(await cloud.sim.writes()).toHaveLength(10 * rounds.length);
    });
  });
}
