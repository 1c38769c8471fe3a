import { Backend } from '../../provider/backend';
import { CAMEL_CASE, SNAKE_CASE } from '../../provider/policy/dialect';
import { UNKNOWN } from '../../provider/policy/unknown';
import { resourceNamed } from '../../provider/resources/resources';
import { Session } from '../../provider/resources/session';
import { GCE, YANDEX } from '../e2e/lifecycle/clouds';
import { describeModes, IN_GROUP, N2, rulesOf, said, SSD, TIME_LIMITED, useCloud } from './support';

const on = (instance, args = {}) => ({ policy: GCE.policy({ instance, ...args }) });
const TERMINATE = { onHostMaintenance: 'TERMINATE' };

describeModes('a dropped field', (world) => {
  const { add, apply, policyOf } = world;

  test("goes back to its machine's default, which the plan shows", async () => {
    const [plain, gpu] = [await add('web'), await add('trainer', GCE.gpu)];
    const program = (args) => ({ ...on(plain, args), gpu: on(gpu, args).policy });
    await apply(program({ ...TERMINATE, automaticRestart: false }));

    const { writes, planned } = await apply(program({ automaticRestart: false }));
    expect(writes).toEqual([`${await world.labelOf(plain)}: onHostMaintenance TERMINATE -> MIGRATE`]);
    expect(planned.policy.effective.onHostMaintenance).toBe('MIGRATE');
    expect([await policyOf(plain), await policyOf(gpu)]).toEqual([
      ['MIGRATE', false, undefined],
      ['TERMINATE', false, undefined],
    ]);
  });

  test.each([true, false])('is left alone on a VM that was made again (refresh: %s)', async (refresh) => {
    const id = await add('web');
    await apply(on(id, { hostErrorTimeout: 90 }));
    await world.sim.delete(id);
    await add('web', { ...N2, hostErrorTimeout: 300 });

    await apply(on(id), { refresh });
    expect(await policyOf(id)).toEqual(['MIGRATE', true, 300]);
  });

  test('is left alone on an imported VM, until the policy has been applied with it', async () => {
    const id = await add('web', { ...N2, automaticRestart: false, hostErrorTimeout: 300 });
    await world.stack.import(on(id), { policy: id });
    await apply(on(id, { hostErrorTimeout: 300 }));
    expect(await policyOf(id)).toEqual(['MIGRATE', false, 300]);

    await apply(on(id));
    expect(await policyOf(id)).toEqual(['MIGRATE', false, undefined]);
  });

  test('is reset once, and then left to others', async () => {
    const id = await add('web');
    await apply(on(id, TERMINATE));
    await apply(on(id), { refresh: false });
    await world.sim.change(id, TERMINATE);

    expect((await apply(on(id))).changes).toEqual({});
    expect(await policyOf(id)).toEqual(GCE.served.restartOnly);
  });

  test('is reset by the next run, if the write failed', async () => {
    const id = await add('web');
    await apply(on(id, TERMINATE));
    world.denies = ({ method }) => method === 'POST';
    expect(await world.stack.apply(on(id))).toMatchObject({ ok: false });

    world.denies = undefined;
    await apply(on(id));
    expect(await policyOf(id)).toEqual(GCE.served.untouched);
  });
});

describe('a VM with a time limit', () => {
  const world = useCloud();
  const { add, apply, plan, planOne } = world;
  const LOCKED = (name) =>
    `onHostMaintenance: ${name} has a time limit, so its policy cannot be written while it runs. Stop the VM first, or set the field where the VM is created. (hostward/locked-while-running)`;

  test('takes a change only while it is stopped, and at any time a policy that changes nothing', async () => {
    const id = await add('batch', TIME_LIMITED);
    await apply(on(id, GCE.migrate));
    expect((await plan(on(id, { automaticRestart: true, ...TERMINATE }))).errors).toBe(LOCKED('batch'));

    await world.sim.stop(id);
    await apply(on(id, TERMINATE));
    expect(await world.policyOf(id)).toEqual(GCE.served.restartOnly);
  });

  test('is refused at apply, before any write, if the value was unknown until then', async () => {
    const id = await add('batch', TIME_LIMITED);
    expect(rulesOf(await planOne(on(id, { onHostMaintenance: UNKNOWN }).policy))).toEqual([]);
    await expect(world.applyOne(on(id, TERMINATE).policy)).rejects.toThrow(LOCKED('batch'));
    expect(await world.sim.writes()).toEqual([]);
  });

  test('is refused before it is created, unless its own resource sets the field or may', async () => {
    const planned = (scheduling) => {
      const machine = {
        ...N2,
        instanceId: UNKNOWN,
        scheduling: { ...TIME_LIMITED.scheduling, ...scheduling },
      };
      return planOne(on(UNKNOWN, { machine, ...TERMINATE }).policy);
    };
    expect(said(await planned({}))).toEqual([LOCKED('The new VM')]);
    expect(said(await planned(TERMINATE))).toEqual([]);
    expect(said(await planned({ onHostMaintenance: UNKNOWN }))).toEqual([]);
    expect(said(await planned({ maxRunDuration: UNKNOWN }))).toEqual([]);
  });

  test('passes the plan in which its own resource sets the field', async () => {
    const id = await add('batch', TIME_LIMITED);
    const machine = { ...N2, scheduling: { ...TIME_LIMITED.scheduling, ...TERMINATE } };
    expect(said(await planOne(on(id, { machine, ...TERMINATE }).policy))).toEqual([]);
  });
});

describe('`machine`', () => {
  const world = useCloud();
  const { add, apply, plan, planOne } = world;
  const uidOf = async (id) => (await world.sim.read(id)).id;
  const STALE = (id) =>
    `machine: It describes another VM than the present ${id}, to which the policy applies. Refresh the VM's resource, and check that both arguments come from it. (hostward/stale-machine)`;

  test('of an earlier VM is named, and the live VM is judged, in this plan and the next', async () => {
    const id = await add('trainer', GCE.gpu);
    const machine = { ...N2, instanceId: '1' };
    const refused = await plan(on(id, { machine, ...GCE.migrate }));
    expect(refused.warnings).toBe(STALE(id));
    expect(refused.errors).toContain('a2-highgpu-1g has a GPU');

    await apply(on(id, { machine, ...TERMINATE }));
    const next = await plan(on(id, { machine, ...TERMINATE }));
    expect([next.changes, said(next)]).toEqual([{}, [STALE(id)]]);
  });

  test('of an earlier VM fails the plan with what would fail the apply', async () => {
    const { policy } = on(await add('web'), { machine: { ...GCE.gpu, instanceId: '1' }, ...GCE.migrate });
    expect(rulesOf(await planOne(policy))).toEqual(['gce/cannot-migrate', 'hostward/stale-machine']);
    await expect(world.applyOne(policy)).rejects.toThrow('gce/cannot-migrate');
  });

  test('with a new unique id stands for a VM that replaced the observed one', async () => {
    const id = await add('web');
    const uid = await uidOf(id);
    await apply(on(id, { machine: { ...N2, instanceId: uid }, hostErrorTimeout: 90 }));

    const { policy } = on(id, { machine: { ...GCE.gpu, instanceId: '2', scheduling: TERMINATE } });
    const { findings, state } = await planOne(policy, { prior: world.priorOf('policy') });
    expect(findings).toEqual([]);
    expect(state).toMatchObject({
      uniqueId: UNKNOWN,
      effective: { ...TERMINATE, automaticRestart: true, hostErrorTimeout: 'default' },
      outcome: { maintenance: { action: 'restart' } },
    });
  });

  test('that is new to a policy stands for a replacement if its unique id is not the observed one', async () => {
    const id = await add('web');
    await apply(on(id));
    const { policy } = on(id, { machine: { ...N2, instanceId: '2' } });
    expect(await planOne(policy, { prior: world.priorOf('policy') })).toMatchObject({
      findings: [],
      state: { uniqueId: UNKNOWN },
    });
  });

  test('is not called stale by a shared listing from before the VM was replaced', async () => {
    const ids = await world.sim.addVms({ name: 'web', count: 5, ...N2 });
    const session = world.session();
    for (const id of ids.slice(0, 4)) await planOne(on(id).policy, { owner: id }, session);
    await new Promise(setImmediate);
    await world.sim.delete(ids[4]);
    const instanceId = await uidOf(await add('web-5'));

    const { findings, state } = await planOne(on(ids[4], { machine: { instanceId } }).policy, {}, session);
    expect([findings, state.uniqueId]).toEqual([[], instanceId]);
  });

  test('written by hand is judged, but promises no outcome for a VM that cannot be read', async () => {
    expect(rulesOf(await planOne(on(UNKNOWN, { machine: GCE.gpu, ...GCE.migrate }).policy))).toEqual([
      'gce/cannot-migrate',
    ]);
    const { state } = await planOne(on(UNKNOWN, { machine: N2, ...GCE.migrate }).policy);
    expect([state.outcome, state.effective]).toEqual([
      UNKNOWN,
      { ...GCE.migrate, automaticRestart: UNKNOWN, hostErrorTimeout: UNKNOWN },
    ]);
  });

  test('written by hand and wrong leaves no endless diff, and at apply the live VM decides', async () => {
    const id = await add('trainer', GCE.gpu);
    const program = on(id, { machine: N2, ...TERMINATE });
    await apply(program);
    expect((await plan(program)).changes).toEqual({});

    const { ok, errors } = await world.stack.apply(on(id, { machine: N2, ...GCE.migrate }));
    expect([ok, errors]).toEqual([false, expect.stringContaining('a2-highgpu-1g has a GPU')]);
    expect(await world.sim.writes()).toEqual([]);
  });

  test('without a type is judged on what it does say', async () => {
    const machine = { instanceId: UNKNOWN, guestAccelerators: [{ type: 'nvidia-l4', count: 1 }] };
    const { findings, state } = await planOne(on(UNKNOWN, { machine, ...GCE.migrate }).policy);
    expect(findings).toMatchObject([{ message: 'This VM has a GPU and cannot live-migrate.' }]);
    expect(state.outcome).toBe(UNKNOWN);
  });

  test('that is unknown defers the rules that need it, runs the others, and reads nothing', async () => {
    const { policy } = on(await add('trainer', GCE.gpu), {
      machine: UNKNOWN,
      ...GCE.migrate,
      hostErrorTimeout: 100,
    });
    const planned = await planOne(policy);
    expect(rulesOf(planned)).toEqual(['gce/host-error-timeout']);
    expect(planned.state).toMatchObject({ uniqueId: UNKNOWN, outcome: UNKNOWN });
    expect(await world.sim.requests()).toEqual([]);
  });

  test('is no change when only the policy that it reports has changed', async () => {
    const id = await add('web');
    await apply(on(id, { machine: { ...N2, scheduling: GCE.migrate }, ...TERMINATE }));
    expect((await plan(on(id, { machine: { ...N2, scheduling: TERMINATE }, ...TERMINATE }))).changes).toEqual(
      {},
    );
  });

  test('takes the blame for a warning about the machine, and without it `instance` does', async () => {
    const id = await add('cache', { ...SSD, scheduling: { localSsdRecoveryTimeout: { seconds: 0 } } });
    const fix = 'On the VM\'s localSsdRecoveryTimeout: Set it to "4h".';
    expect((await plan(on(id))).findings).toMatchObject([{ attribute: 'instance', fix }]);
    expect((await plan(on(id, { machine: SSD }))).findings).toMatchObject([{ attribute: 'machine', fix }]);
  });

  test('alone is judged with no credentials, but not by a final plan', async () => {
    const offline = () =>
      new Session({
        backend: new Backend({ env: { GCE_METADATA_HOST: '127.0.0.1:1' } }),
        dialect: CAMEL_CASE,
      });
    const policy = YANDEX.policy({ instance: YANDEX.missingId, machine: YANDEX.plain });
    expect(said(await planOne(policy, {}, offline()))).toEqual([
      'machine: No Yandex Cloud credentials were found, so the policy is judged on the declared machine alone. At apply the live VM decides. (hostward/judged-offline)',
    ]);
    await expect(planOne(policy, { final: true }, offline())).rejects.toThrow('credentials were found');
  });

  test('does not excuse a missing permission', async () => {
    world.denies = () => true;
    await expect(planOne(on(await add('web'), { machine: N2 }).policy)).rejects.toThrow('answered 403');
  });
});

describe('a VM that does not exist', () => {
  const world = useCloud();
  const { add, apply, planOne } = world;
  const ERROR = `VM ${GCE.missingId} does not exist. Check the id, or create the VM first: a policy never creates one. If it was deleted, refresh.`;

  test('is a warning while the same run may create it, and else an error', async () => {
    const { policy } = on(GCE.missingId, TERMINATE);
    const planned = await planOne(policy);
    expect(said(planned)).toEqual([
      `instance: VM ${GCE.missingId} does not exist. Check the id. If this program creates the VM, take the id from its resource. (hostward/vm-missing)`,
    ]);
    expect(planned.state).toMatchObject({ id: GCE.missingId, effective: TERMINATE });
    await expect(planOne(policy, { final: true })).rejects.toThrow(ERROR);
    await expect(world.applyOne(policy)).rejects.toThrow(ERROR);
    expect((await world.stack.import({ policy }, { policy: GCE.missingId })).errors).toBe(ERROR);
  });

  test('leaves a policy as it is until a refresh, and unknown if an argument changes', async () => {
    const id = await add('web');
    await apply(on(id, TERMINATE));
    await world.sim.delete(id);
    const request = { prior: { state: world.priorOf('policy').state }, final: true };

    const unchanged = await planOne(on(id, TERMINATE).policy, request);
    expect([rulesOf(unchanged), unchanged.state]).toEqual([['hostward/vm-missing'], request.prior.state]);
    expect((await planOne(on(id).policy, request)).state.outcome).toBe(UNKNOWN);
  });
});

describe('a plan', () => {
  const world = useCloud();
  const { add, apply, plan, planOne } = world;

  test('makes no request when it is given what was observed, unless that is another VM', async () => {
    const [id, other] = [await add('web'), await add('trainer', GCE.gpu)];
    await apply(on(id));
    await world.sim.clearRequests();
    const request = { prior: world.priorOf('policy') };
    expect((await planOne(on(id, TERMINATE).policy, request)).writes).toHaveLength(1);
    expect(await world.sim.requests()).toEqual([]);

    const moved = await planOne(on(other, GCE.migrate).policy, request);
    expect([rulesOf(moved), moved.replaces]).toEqual([['gce/cannot-migrate'], ['instance']]);
  });

  test("names each field that it will write in the engine's spelling, known or not", async () => {
    const id = await add('web');
    const { policy } = on(id, { ...GCE.migrate, automaticRestart: UNKNOWN, hostErrorTimeout: 120 });
    expect((await planOne(policy, {}, world.session(SNAKE_CASE))).writes).toEqual([
      `${await world.labelOf(id)}: automatic_restart true -> (known after apply), host_error_timeout default -> 2m`,
    ]);
  });

  test('names a VM that has no name by its id', async () => {
    const instance = await add('db', YANDEX.plain);
    await world.sim.api('PATCH', `/compute/v1/instances/${instance}`, { updateMask: 'name' });
    expect((await planOne(YANDEX.policy({ instance, ...YANDEX.migrate }))).writes).toEqual([
      `${instance}: maintenancePolicy MAINTENANCE_POLICY_UNSPECIFIED -> MIGRATE`,
    ]);
  });

  test('shares reads among many policies', async () => {
    const ids = await world.sim.addVms({ name: 'web', count: 30, ...N2 });
    await plan(Object.fromEntries(ids.map((id) => [id, on(id).policy])));
    expect((await world.sim.requests()).length).toBeLessThan(10);
  });

  test('warns that an instance group undoes the policy, which is still written', async () => {
    const id = await add('pool-1', IN_GROUP);
    expect((await apply(on(id, TERMINATE))).warnings).toBe(
      "instance: pool-1 belongs to the instance group pool, which undoes this policy when it recreates the VM. Set the policy in the group's instance template. (hostward/group-member)",
    );
    expect(await world.policyOf(id)).toEqual(GCE.served.restartOnly);
  });

  test("holds no field that it was not given against the policy, such as the VM resource's own error", async () => {
    const machine = { ...GCE.gpu, instanceId: UNKNOWN, scheduling: GCE.migrate };
    expect(rulesOf(await planOne(on(UNKNOWN, { machine, hostErrorTimeout: 90 }).policy))).toEqual([]);
  });

  test('refuses a second owner of one unknown VM, but not of another, nor one resource planned twice', async () => {
    const session = world.session();
    const claim = async (owner, unknownTarget) =>
      said(await planOne(on(UNKNOWN).policy, { owner, unknownTarget }, session));
    for (const [owner, target] of [['a', 'vm'], ['a', 'vm'], ['b', 'other'], ['c'], ['d']])
      expect(await claim(owner, target)).toEqual([]);
    expect(await claim('e', 'vm')).toEqual([
      'instance: This VM is already claimed by a maintenance policy of its own. Keep one policy for the VM. A fleet lets go of a VM that is in its "exclude". (hostward/two-owners)',
    ]);
  });
});

test('validation judges `machine` and the fields, and leaves the rest of the VM open', () => {
  const rules = (args) =>
    rulesOf({
      findings: resourceNamed('gce.MaintenancePolicy').validate({ instance: UNKNOWN, ...args }, CAMEL_CASE),
    });
  expect(rules({ machine: GCE.gpu, ...GCE.migrate })).toEqual(['gce/cannot-migrate']);
  // It may be Spot, which does terminate.
  expect(rules({ machine: { machineType: 'e2-medium' }, ...TERMINATE })).toEqual([]);
});
