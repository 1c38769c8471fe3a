import { renameSync } from 'node:fs';
import path from 'node:path';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { UNKNOWN } from '../../provider/policy/unknown';
import { resourceNamed, RESOURCES } from '../../provider/resources/resources';
import { LIFECYCLE_RULES } from '../../provider/resources/rules';
import { Session } from '../../provider/resources/session';
import { GCE } from '../e2e/lifecycle/clouds';
import { DirectStack } from '../support/direct-stack';
import { scratchDirectory } from '../support/process';
import { N2, rulesOf, said, useCloud } from './support';

describe('a waiver', () => {
  const world = useCloud();
  const badTimeout = (allow) => GCE.policy({ instance: UNKNOWN, hostErrorTimeout: 100, allow });
  const waivedBy = async (allow) =>
    (await world.planOne(badTimeout(allow))).findings.map(({ rule, waived }) => [rule, waived]);

  test('lets the write through, so that the cloud has the last word', async () => {
    const instance = await world.add('trainer', GCE.gpu);
    const allow = { 'gce/cannot-migrate': 'agreed with support' };
    const { errors } = await world.stack.apply({ policy: GCE.policy({ instance, ...GCE.migrate, allow }) });
    expect(errors).toContain('Compute Engine answered 400');
  });

  test('covers its own rule alone, a rule of the lifecycle too', async () => {
    const allow = { 'hostward/vm-missing': 'made by hand' };
    const { findings } = await world.planOne(
      GCE.policy({ instance: GCE.missingId, hostErrorTimeout: 100, allow }),
    );
    expect(findings.map(({ rule, waived }) => [rule, waived])).toEqual([
      ['hostward/vm-missing', 'made by hand'],
      ['gce/host-error-timeout', undefined],
    ]);
  });

  test('that is not known yet lets apply decide', async () => {
    const deferred = [['gce/host-error-timeout', '(known after apply)']];
    expect(await waivedBy({ 'gce/host-error-timeout': UNKNOWN })).toEqual(deferred);
    expect(await waivedBy(UNKNOWN)).toEqual(deferred);
  });

  test('that is not known yet hides no warning, and no error that cannot be waived', async () => {
    const session = world.session();
    const policy = GCE.policy({ instance: GCE.missingId, allow: UNKNOWN });
    await world.planOne(policy, { owner: 'first' }, session);
    const { findings } = await world.planOne(policy, {}, session);
    expect(findings.map(({ rule, waived }) => [rule, waived])).toEqual([
      ['hostward/two-owners', undefined],
      ['hostward/vm-missing', undefined],
    ]);
  });

  const NO_RULE = 'is not a rule that this resource can waive.';
  test.each([
    [{ 'gce/host-error-timeout': ' ' }, 'is waived with no reason. Say why the rule does not apply.'],
    [{ 'gce/host-error-timeot': 'x' }, `${NO_RULE} Did you mean "gce/host-error-timeout"?`],
    [{ everything: 'x' }, `${NO_RULE} Give the id that ends a finding, or remove it.`],
    [{ 'yandex/grace-too-long': 'x' }, NO_RULE],
    [{ 'hostward/two-owners': 'x' }, NO_RULE],
    [{ 'hostward/invalid-value': 'x' }, NO_RULE],
  ])('%j is refused, and waives nothing', async (allow, message) => {
    expect(said(await world.planOne(badTimeout(allow)))).toEqual([
      expect.stringContaining(message),
      expect.stringContaining('Set it to "90s".'),
    ]);
  });

  test('that is added changes the state, and writes nothing', async () => {
    const instance = await world.add('web');
    await world.apply({ policy: GCE.policy({ instance, allow: { 'hostward/vm-missing': 'a' } }) });
    const { changes, writes } = await world.plan({
      policy: GCE.policy({ instance, allow: { 'hostward/vm-missing': 'b' } }),
    });
    expect([changes, writes]).toEqual([{ policy: 'update' }, []]);
  });
});

describe('an embedded simulator', () => {
  const vm = GCE.vm({ name: 'web', ...N2 });
  const program = {
    gce_vm: vm,
    policy: GCE.policy({ ...GCE.onVm, ...GCE.restart }),
    fleet: GCE.fleet({ labels: { a: 'b' } }),
  };
  const open = () => new DirectStack(path.join(scratchDirectory(), 'store'));

  test("that nothing has created yet is planned as empty, but is an error for a policy's final plan", async () => {
    const stack = open();
    const policy = GCE.policy({ instance: GCE.missingId });
    expect(rulesOf(await stack.plan({ policy, fleet: program.fleet }))).toEqual([
      'hostward/vm-missing',
      'hostward/empty-fleet',
    ]);

    const session = new Session({ simulator: stack.simulator, dialect: CAMEL_CASE });
    const planned = resourceNamed(policy.type).plan(session, {
      config: policy.args,
      owner: 'it',
      final: true,
    });
    await expect(planned).rejects.toThrow('There is no simulator in');
  });

  test('is created by a fleet that comes before the first VM', async () => {
    const stack = open();
    expect(await stack.apply({ fleet: program.fleet })).toMatchObject({ ok: true, errors: '' });
    expect(await stack.apply(program)).toMatchObject({ ok: true, errors: '' });
  });

  test('whose store has vanished fails every run, and the state is kept', async () => {
    const stack = open();
    expect(await stack.apply(program)).toMatchObject({ ok: true, errors: '' });
    const state = stack.state();
    renameSync(stack.simulator, `${stack.simulator}-moved`);

    const runs = [
      stack.plan(program),
      stack.plan(program, { refresh: false }),
      stack.apply({}, { refresh: false }),
    ];
    for (const run of runs) expect((await run).errors).toContain('whose store is gone');
    expect(stack.state()).toEqual(state);
  });

  test('keeps its recorded name under another spelling of its path', async () => {
    const stack = open();
    await stack.apply(program);
    stack.simulator += '/.';
    expect(await stack.plan(program)).toMatchObject({ ok: true, changes: {} });
  });
});

describe('every resource', () => {
  const world = useCloud();

  test("reports what is wrong with its configuration before the cloud's error", async () => {
    const instance = await world.add('web');
    world.denies = () => true;
    expect(await world.planOne(GCE.policy({ instance, hostErrorTimeout: 100 }))).toMatchObject({
      findings: [{ rule: 'gce/host-error-timeout' }],
      writes: [],
    });
  });

  test('takes back its own outputs with its arguments, and refuses an argument that it lacks', async () => {
    const instance = await world.add('web');
    await world.apply({ policy: GCE.policy({ instance }) });
    expect(said(await world.planOne(GCE.policy(world.stack.state().policy)))).toEqual([]);
    expect(said(await world.planOne(GCE.policy({ instance, localSsdRecoveryTimeout: '1h' })))).toEqual([
      expect.stringContaining('There is no such argument.'),
    ]);
  });

  test('gives up its name before its replacement is made only if it is a VM', () => {
    expect(
      RESOURCES.filter(({ deletesFirst }) => deletesFirst).map(({ cloud, name }) => `${cloud}.${name}`),
    ).toEqual(['gce.SimulatedInstance', 'yandex.SimulatedInstance']);
  });
});

test('state that names a resource of a later release says to upgrade', () => {
  expect(() => resourceNamed('gce.Later')).toThrow(
    'This version of hostward has no resource gce.Later. Upgrade it.',
  );
});

test("the lifecycle's ids and severities stay as users know them", () => {
  const namesOf = (wanted) =>
    LIFECYCLE_RULES.filter(({ severity }) => severity === wanted).map(({ id }) =>
      id.replace(/^hostward\//, ''),
    );
  expect(namesOf('error')).toEqual(['invalid-value', 'two-owners', 'reshape-clash', 'locked-while-running']);
  expect(namesOf('warning')).toEqual([
    'vm-missing',
    'judged-offline',
    'stale-machine',
    'group-member',
    'empty-fleet',
    'unused-exclusion',
    'skipped-vm',
    'unmet-intent',
    'creation-only',
  ]);
});
