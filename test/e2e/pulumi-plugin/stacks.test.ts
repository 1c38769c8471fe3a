/** What only the plugin does, on the real engine. The lifecycle suite has what every face does. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { startCloud } from '../../../sdk/testing';
import { snippets } from '../../support/docs';
import { describeWith } from '../../support/engines';
import { hostward } from '../../support/process';
import { pulumi } from '../../support/pulumi';
import { PluginStack } from '../../support/pulumi-plugin';
import { RELEASED_PROGRAM, RELEASED_VMS } from '../fixtures/pulumi-dynamic';
import { GCE } from '../lifecycle/clouds';

const UP = ['up', '--yes', '--skip-preview'];

describeWith(['pulumi'], "a stack on Pulumi's plugin", () => {
  let sim, stack;
  beforeEach(async () => {
    sim = await startCloud({ serve: true });
    stack = await new PluginStack(sim.url).init();
  });
  afterEach(() => sim.close());

  test("adopts a policy with the page's command, and resets only a field that the program has owned", async () => {
    const instance = await sim.addVm({ name: 'trainer', ...GCE.plain, ...GCE.restart });
    const [, ...command] = snippets('pulumi-plugin.md', 'sh').at(-1).trim().split(' ');
    const imported = await stack.run([...command, '--generate-code=false']);
    expect(imported).toMatchObject({ ok: true, errors: '', warnings: '' });

    const withFields = (fields) => stack.run(UP, { trainer: GCE.policy({ instance, ...fields }) });
    expect(await withFields({ hostErrorTimeout: '2m' })).toMatchObject({ ok: true });
    expect(await sim.writes()).toEqual([]);

    expect(await withFields({})).toMatchObject({ ok: true });
    expect(GCE.policyIn(await sim.read(instance))).toEqual(GCE.served.restartOnly);
  });

  test('keeps its state when the simulator changes, by the setting or by the provider, and can still be destroyed', async () => {
    const program = { vm: GCE.vm({ name: 'web', ...GCE.plain }) };
    await stack.run(UP, program);
    const before = stack.state();
    const expectRefusal = async (declared) => {
      const { ok, errors } = await stack.run(UP, declared);
      expect(ok).toBe(false);
      expect(errors).toContain('but this run is set to the simulator "elsewhere". Its state is kept.');
      expect(stack.state()).toEqual(before);
    };

    stack.simulator = 'elsewhere';
    await expectRefusal(program);
    stack.write(`const provider = new pulumi.ProviderResource('hostward', 'own', { simulator: 'elsewhere' });
      declare('gce.SimulatedInstance', 'vm', ${JSON.stringify(program.vm.args)}, { provider });`);
    await expectRefusal();

    expect(await stack.destroy()).toMatchObject({ ok: true });
    await expect(sim.read(before.vm.id)).rejects.toThrow();
  });

  test('leaves no secret in its state or its output, and calls a function', async () => {
    const instance = await sim.addVm({ name: 'hush', ...GCE.gpu });
    stack.write(`const advice = pulumi.runtime.invoke('hostward:gce:recommend', ${JSON.stringify(GCE.gpu)});
      const policy = declare('gce.MaintenancePolicy', 'policy', {
        instance: pulumi.secret(process.env.VM),
        onHostMaintenance: advice.then(({ settings }) => settings.scheduling.onHostMaintenance),
        hostErrorTimeout: '2m',
      });
      exports.outcome = policy.outcome;`);
    stack.env = { VM: instance };
    const { ok, output } = await stack.run([...UP, '--diff']);
    expect(ok).toBe(true);
    expect(output).toMatch(/outcome: \[secret\]/);
    expect(output + stack.checkpoint()).not.toMatch(/instances\/hush|hush \(|At maintenance/);
    expect(GCE.policyIn(await sim.read(instance))).toEqual(GCE.served.restart);
  });

  test('keeps a fleet of 10,000 through a partial failure, and then names only the VMs that are left', async () => {
    const labels = { tier: 'web' };
    await sim.addVms(
      { name: 'done', count: 9990, ...GCE.plain, labels, hostErrorTimeout: 120 },
      { name: 'due', count: 10, ...GCE.plain, labels },
    );
    const program = { fleet: GCE.fleet({ labels, hostErrorTimeout: '2m' }) };
    await sim.deny('writes');
    expect((await stack.run(UP, program)).errors).toContain('10 of the 10 VMs to change failed');
    expect(stack.state().fleet.memberCount).toBe(10_000);

    const { changes, output } = await stack.run(['preview', '--diff'], program);
    expect(changes).toEqual({ fleet: 'update' });
    expect(output.match(/due-\d+ \(\d+\): hostErrorTimeout default -> 2m/g)).toHaveLength(10);
    expect(output).not.toContain('done-');
  });

  test('finds a plugin in another directory by the lines that the installer prints', async () => {
    rmSync(stack.path('.pulumi-home/plugins'));
    const { stdout } = await hostward(['install', 'pulumi', '--dir', stack.path('own plugins')]);
    const project = JSON.parse(readFileSync(stack.path('Pulumi.yaml'), 'utf8'));
    const printed = parse(stdout.slice(stdout.indexOf('plugins:\n')));
    writeFileSync(stack.path('Pulumi.yaml'), JSON.stringify({ ...project, ...printed }));
    writeFileSync(stack.path('program.json'), JSON.stringify({ vm: GCE.vm({ name: 'web', ...GCE.plain }) }));
    expect(await pulumi(stack.directory, ['preview'])).toMatchObject({ code: 0 });
  });

  test('plans no change from the state of release 0.1.0', async () => {
    stack.simulator = '.hostward';
    const cloud = await startCloud({ directory: stack.path('.hostward') });
    await cloud.addVms(...RELEASED_VMS);
    await cloud.close();
    const fixture = path.join(__dirname, '../fixtures/pulumi-plugin-0.1.0.json');
    expect(await pulumi(stack.directory, ['stack', 'import', '--file', fixture])).toMatchObject({ code: 0 });
    expect(Object.keys(stack.state()).sort()).toEqual(Object.keys(RELEASED_PROGRAM).sort());

    for (const refresh of [false, true]) {
      const { ok, changes } = await stack.plan(RELEASED_PROGRAM, { refresh });
      expect({ ok, changes }).toEqual({ ok: true, changes: {} });
    }
  });
});
