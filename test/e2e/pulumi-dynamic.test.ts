/** What is particular to the dynamic provider. The lifecycle suite holds the rest. */
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { startCloud } from '../../sdk/testing';
import { describeWith } from '../support/engines';
import { ROOT } from '../support/process';
import { pulumi, PulumiStack } from '../support/pulumi';
import { both, GCE } from './lifecycle/clouds';
import { RELEASED_PROGRAM, RELEASED_VMS } from './fixtures/pulumi-dynamic';

const vmsWithPolicies = both((cloud) => ({
  vm: cloud.vm({ name: 'web', ...cloud.plain }),
  policy: cloud.policy({ ...cloud.onVm, ...cloud.restart }),
}));

/** Stands in for an official provider's VM: a resource whose outputs are its attributes. */
const OFFICIAL_VM_PROGRAM = (vm, policy) => `
const pulumi = require('@pulumi/pulumi');
const { gce } = require('hostward/pulumi');
const unknown = new gce.SimulatedInstance('other', { project: 'demo', zone: 'us-central1-a', name: 'other', machineType: 'e2-small' }).id;
class Instance extends pulumi.ComponentResource {
  constructor(attributes) {
    super('test:index:Instance', 'vm');
    for (const [name, value] of Object.entries(attributes)) this[name] = pulumi.output(value);
  }
}
const vm = new Instance(${vm});
new gce.MaintenancePolicy('policy', { instance: unknown, machine: vm, ${policy} }, { parent: vm });`;

describeWith(['pulumi'], "Pulumi's dynamic provider", () => {
  test('knows the outcome at preview, makes no store until up, and keeps state that has no path in it', async () => {
    const stack = await new PulumiStack('.hostward').init();
    const { output } = await stack.run(['preview', '--diff'], vmsWithPolicies);
    expect(output).toContain('Simulated in .hostward');
    expect(output.match(/At maintenance it restarts/g)).toHaveLength(2);
    expect(existsSync(stack.path('.hostward'))).toBe(false);

    expect(await stack.apply(vmsWithPolicies)).toMatchObject({ ok: true });
    for (const place of [stack.directory, ROOT]) expect(JSON.stringify(stack.state())).not.toContain(place);
    expect(stack.state().gce_policy.__provider.length).toBeLessThan(120);

    rmSync(stack.path('.hostward'), { recursive: true });
    for (const result of [
      await stack.refresh(),
      await stack.destroy(),
      await stack.plan(vmsWithPolicies, { refresh: false }),
    ]) {
      expect(result.ok).toBe(false);
      expect(result.output).toContain('whose store is gone');
      expect(result.output).not.toMatch(/\n\s+at /);
    }
    expect(Object.keys(stack.state())).toHaveLength(4);
  });

  test('puts drift right without a refresh, and names the write, unless the field is ignored', async () => {
    const stack = await new PulumiStack('.hostward').init();
    const cloud = await startCloud({ directory: stack.path('.hostward') });
    const instance = await cloud.addVm({ name: 'web', ...GCE.plain });
    const program = { policy: GCE.policy({ instance, ...GCE.restart }) };
    await stack.apply(program);

    await cloud.change(instance, GCE.migrate);
    const { changes, output } = await stack.run(['up', '--yes', '--skip-preview'], program);
    expect(changes).toEqual({ policy: 'update' });
    expect(output).toMatch(/\(policy\):\s+web \(\d+\): onHostMaintenance MIGRATE -> TERMINATE/);
    expect(GCE.policyIn(await cloud.read(instance))).toEqual(GCE.served.restart);

    const refresh = await stack.run(['refresh', '--yes', '--skip-preview', '--expect-no-changes']);
    expect(refresh).toMatchObject({ ok: true });

    await cloud.change(instance, GCE.migrate);
    const drifted = await cloud.read(instance);
    const ignoring = { policy: { ...program.policy, options: { ignoreChanges: ['*'] } } };
    expect(await stack.run(['up', '--yes', '--skip-preview'], ignoring)).toMatchObject({ ok: true });
    expect(await cloud.read(instance)).toEqual(drifted);
    await cloud.close();
  });

  test("judges another provider's resource as the machine, though some of it is unknown", async () => {
    const vm = `{ instanceId: unknown, selfLink: unknown, machineType: 'e2-medium', scheduling: { preemptible: false, onHostMaintenance: unknown } }`;
    const stack = await new PulumiStack('.hostward').init({
      source: OFFICIAL_VM_PROGRAM(vm, "onHostMaintenance: 'TERMINATE'"),
    });
    expect((await stack.plan({})).errors).toMatch(/e2-medium .* must live-migrate/);
  });

  test('refuses at preview a second policy on a VM whose id is still unknown', async () => {
    const stack = await new PulumiStack('.hostward').init();
    const { errors } = await stack.plan({
      gce_vm: GCE.vm({ name: 'web', ...GCE.plain }),
      one: GCE.policy({ ...GCE.onVm, ...GCE.restart }),
      two: GCE.policy({ ...GCE.onVm, ...GCE.migrate }),
    });
    expect(errors).toMatch(/This VM is already claimed .* \(hostward\/two-owners\)/);
  });

  test('leaves no secret input in its state or its output', async () => {
    const source = `const { secret } = require('@pulumi/pulumi');
      const args = { instance: secret(process.env.VM), hostErrorTimeout: '2m' };
      exports.outcome = new (require('hostward/pulumi').gce.MaintenancePolicy)('policy', args).outcome;`;
    const stack = await new PulumiStack('.hostward').init({ source });
    const cloud = await startCloud({ directory: stack.path('.hostward') });
    stack.env = { VM: await cloud.addVm({ name: 'hush', ...GCE.gpu }) };

    const up = await stack.run(['up', '--yes', '--skip-preview', '--diff']);
    const afterUp = stack.checkpoint();
    const again = await stack.run(['up', '--yes', '--skip-preview', '--refresh', '--expect-no-changes']);
    expect([up.ok, again.ok]).toEqual([true, true]);
    expect(up.output).toMatch(/outcome: \[secret\]/);
    expect(up.output + afterUp + again.output + stack.checkpoint()).not.toMatch(
      /instances\/hush|hush \(|At maintenance/,
    );
    expect(GCE.policyIn(await cloud.read('hush'))).toEqual(GCE.served.restart);
    await cloud.close();
  });

  test('names a misspelt argument of a JavaScript program', async () => {
    const stack = await new PulumiStack('.hostward').init();
    const { errors } = await stack.plan({
      policy: GCE.policy({ instance: GCE.missingId, onHostMaintainance: 'MIGRATE' }),
    });
    expect(errors).toContain('There is no such argument. Did you mean "onHostMaintenance"?');
  });

  test('opens the state of the first release whole, and plans no change', async () => {
    const stack = await new PulumiStack('.hostward').init();
    const cloud = await startCloud({ directory: stack.path('.hostward') });
    await cloud.addVms(...RELEASED_VMS);
    await cloud.close();
    const fixture = path.join(__dirname, 'fixtures/pulumi-dynamic-0.1.0.json');
    expect(await pulumi(stack.directory, ['stack', 'import', '--file', fixture])).toMatchObject({ code: 0 });
    const before = stack.state();
    expect(Object.keys(before).sort()).toEqual(Object.keys(RELEASED_PROGRAM).sort());

    for (const refresh of [false, true]) {
      const { ok, changes } = await stack.plan(RELEASED_PROGRAM, { refresh });
      expect({ ok, changes }).toEqual({ ok: true, changes: {} });
    }
    expect(await stack.refresh()).toMatchObject({ ok: true });
    expect(stack.state()).toEqual(before);
  });
});
