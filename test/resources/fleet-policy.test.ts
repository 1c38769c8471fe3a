import { SNAKE_CASE } from '../../provider/policy/dialect';
import { UNKNOWN } from '../../provider/policy/unknown';
import { GCE, YANDEX } from '../e2e/lifecycle/clouds';
import { describeModes, IN_GROUP, N2, rulesOf, said, SSD, TIME_LIMITED, useCloud } from './support';

const labels = { tier: 'web' };
const gce = (args = {}) => ({ fleet: GCE.fleet({ labels, ...args }) });
const yandex = (args = {}) => ({ fleet: YANDEX.fleet({ labels, ...args }) });
const RESTART = { prefer: 'restart' };
const LEFT =
  'It is left as it is. To change it all the same, exclude it and give it a policy of its own. (hostward/skipped-vm)';

function fleetHelpers(world) {
  return {
    ...world,
    add: (name, spec = N2) => world.add(name, { ...spec, labels }),
    memberNames: () => Object.keys(world.stack.state().fleet.members).map((label) => label.split(' ')[0]),
    denyWritesTo: (name) =>
      (world.denies = ({ method, url }) => method !== 'GET' && url.includes(`/${name}`)),
  };
}

describe('a fleet spares', () => {
  const world = useCloud();
  const { add, apply, labelOf, memberNames, policyOf } = fleetHelpers(world);

  test('a VM that would newly lose local SSD data, but not one that loses it already', async () => {
    const [keeps, loses] = [
      await add('keeps', SSD),
      await add('loses', { ...SSD, onHostMaintenance: 'TERMINATE' }),
    ];
    expect(said(await apply(gce({ ...RESTART, hostErrorTimeout: 120 })))).toEqual([
      `prefer: c3-standard-4-lssd would lose local SSD data that it now keeps. 1 VM: ${await labelOf(keeps)}. ${LEFT}`,
      `c3-standard-4-lssd loses its local SSD data when it is terminated for maintenance, and keeps it when it migrates. 1 VM: ${await labelOf(loses)}. For onHostMaintenance: Set it to "MIGRATE". (gce/local-ssd-data-lost)`,
    ]);
    expect([await policyOf(keeps), await policyOf(loses)]).toEqual([
      GCE.served.untouched,
      GCE.served.restart,
    ]);
  });

  test('a VM with a time limit while it runs, and says nothing if that needs no change', async () => {
    const id = await add('batch', TIME_LIMITED);
    expect(said(await apply(gce({ prefer: 'migrate' })))).toEqual([]);
    expect(said(await apply(gce(RESTART)))).toEqual([
      `prefer: n2-standard-4 has a time limit, so its policy cannot be written while it runs. 1 VM: ${await labelOf(id)}. ${LEFT}`,
    ]);
    expect(await world.sim.writes()).toEqual([]);

    await world.sim.stop(id);
    await apply(gce(RESTART));
    expect(await policyOf(id)).toEqual(GCE.served.restartOnly);
  });

  test('the members of an instance group, which it names together and does not claim', async () => {
    const ids = [await add('pool-1', IN_GROUP), await add('pool-2', IN_GROUP), await add('web')];
    const result = await apply({ ...gce(RESTART), own: GCE.policy({ instance: ids[0] }) });
    expect(said(result)[0]).toBe(
      `The instance group pool would undo a change, so its members are skipped. 2 VMs: ${await labelOf(ids[0])}, ${await labelOf(ids[1])}. Set the policy in the group's instance template. (hostward/group-member)`,
    );
    expect(memberNames()).toEqual(['web']);
    expect(await world.sim.writes()).toHaveLength(1);
  });

  test('the members of a Yandex group, without sending the user to a template that has no such field', async () => {
    const id = await add('cl1pool-abcd', YANDEX.plain);
    const groups = {
      status: 200,
      body: JSON.stringify({ instanceGroups: [{ id: 'cl1pool', name: 'pool' }] }),
    };
    const send = world.sim.send.bind(world.sim);
    world.sim.send = async (request) => (request.url.includes('/instanceGroups?') ? groups : send(request));
    expect(said(await apply(yandex(RESTART)))).toEqual([
      `The instance group pool would undo a change, so its members are skipped. 1 VM: ${await labelOf(id)}. A group's template takes no maintenance policy. To silence this, select by a label that they lack. (hostward/group-member)`,
    ]);
    expect(await world.sim.writes()).toEqual([]);
  });

  test('the behaviour of a machine that cannot do what is preferred, which still gets the rest', async () => {
    const e2 = await add('small', { machineType: 'e2-medium' });
    const spot = await add('spot', { ...N2, scheduling: { preemptible: true } });
    expect(said(await apply(gce({ ...RESTART, hostErrorTimeout: 90 })))).toEqual([
      `prefer: e2-medium is an E2 that is not Spot and must live-migrate. 1 VM: ${await labelOf(e2)}. It keeps what it can have. Exclude it to silence this. (hostward/unmet-intent)`,
      expect.stringContaining('is a Spot or preemptible VM and cannot restart by itself. 1 VM: spot'),
    ]);
    expect([await policyOf(e2), await policyOf(spot)]).toEqual([
      ['MIGRATE', true, 90],
      ['TERMINATE', false, 90],
    ]);
  });

  test('its users the warnings about a machine, and about a VM on which it sets nothing', async () => {
    await add('cache', { ...SSD, scheduling: { localSsdRecoveryTimeout: { seconds: 0 } } });
    await add('db', { ...YANDEX.plain, maintenancePolicy: 'RESTART' });
    expect(said(await world.plan(gce({ hostErrorTimeout: 90 })))).toEqual([]);
    expect(said(await world.plan(yandex()))).toEqual([]);
  });
});

describe('a Yandex fleet', () => {
  const world = useCloud();
  const { add, apply, policyOf } = fleetHelpers(world);
  const grace = (maintenanceGracePeriod) => ({ maintenanceGracePeriod });
  const NONE = [undefined, undefined];

  test.each([
    [{ prefer: 'migrate' }, ['MIGRATE', undefined], NONE],
    [{ prefer: 'migrate', ...grace('max') }, ['MIGRATE', '60s'], NONE],
    [RESTART, ['RESTART', undefined], ['RESTART', '3600s']],
    [{ ...RESTART, ...grace('MAX') }, ['RESTART', '60s'], ['RESTART', '3600s']],
    [{ ...RESTART, ...grace('10m') }, ['RESTART', '60s'], ['RESTART', '600s']],
    [{ ...RESTART, ...grace(0) }, ['RESTART', undefined], ['RESTART', undefined]],
    [grace(30), [undefined, '30s'], [undefined, '30s']],
  ])('with %j gives a plain VM %j and a GPU VM %j', async (intent, plain, gpu) => {
    const preemptible = { ...YANDEX.plain, schedulingPolicy: { preemptible: true } };
    const ids = [await add('db', YANDEX.plain), await add('ml', YANDEX.gpu), await add('spot', preemptible)];
    await apply(yandex(intent));
    expect(await Promise.all(ids.map(policyOf))).toEqual([plain, gpu, NONE]);
    expect((await world.plan(yandex(intent))).changes).toEqual({});
  });

  test('leaves its grace to a GPU VM that goes on restarting', async () => {
    const ids = [await add('db', YANDEX.plain), await add('ml', YANDEX.gpu)];
    await apply(yandex({ ...RESTART, ...grace('max') }));
    await apply(yandex({ prefer: 'migrate' }));
    expect(await Promise.all(ids.map(policyOf))).toEqual([
      ['MIGRATE', undefined],
      ['RESTART', '3600s'],
    ]);
  });

  test('takes back the grace that came with RESTART when `prefer` is dropped', async () => {
    const id = await add('ml', YANDEX.gpu);
    await apply(yandex(RESTART));
    await apply(yandex());
    expect(await policyOf(id)).toEqual(NONE);
  });
});

describeModes('an argument dropped from a fleet', (world) => {
  const { add, apply, denyWritesTo, memberNames, policyOf } = fleetHelpers(world);
  const TIMEOUT = { hostErrorTimeout: 120 };

  test('is not reset on a VM that has just joined, that the fleet skipped, or that another has changed', async () => {
    const member = await add('member');
    const changed = await add('changed');
    const skipped = await add('skipped', { ...SSD, hostErrorTimeout: 300 });
    await apply(gce({ ...RESTART, ...TIMEOUT }));
    await world.sim.change(changed, { hostErrorTimeout: 90 });
    const joined = await add('joined', { ...N2, ...GCE.restart });

    await apply(gce());
    expect(await Promise.all([member, changed, skipped, joined].map(policyOf))).toEqual([
      GCE.served.untouched,
      ['MIGRATE', true, 90],
      ['MIGRATE', true, 300],
      GCE.served.restart,
    ]);
  });

  test('is not reset on a VM that left the old selection, though the new one takes it in', async () => {
    const id = await add('web');
    await apply(gce(TIMEOUT));
    await world.sim.setLabels(id, { tier: 'db' });

    await apply(gce({ labels: { tier: 'db' } }));
    expect([memberNames(), await policyOf(id)]).toEqual([['web'], ['MIGRATE', true, 120]]);
  });

  test('outlasts a partial failure, and still spares a VM that joined during it', async () => {
    const ids = [await add('done'), await add('failing')];
    await apply(gce(TIMEOUT));
    const joined = await add('joined', { ...N2, ...TIMEOUT });
    denyWritesTo('failing');
    expect(await world.stack.apply(gce())).toMatchObject({ ok: false });
    expect(world.stack.state().fleet).toMatchObject(TIMEOUT);

    world.denies = undefined;
    await apply(gce());
    expect(await Promise.all([...ids, joined].map(policyOf))).toEqual([
      GCE.served.untouched,
      GCE.served.untouched,
      ['MIGRATE', true, 120],
    ]);
    expect(memberNames()).toEqual(['done', 'failing', 'joined']);
  });

  test('is reset on a VM that got it during a run that failed on another', async () => {
    await add('failing');
    await apply(gce());
    const joined = await add('joined');
    denyWritesTo('failing');
    expect(await world.stack.apply(gce(TIMEOUT))).toMatchObject({ ok: false });

    await apply(gce());
    expect(await policyOf(joined)).toEqual(GCE.served.untouched);
  });
});

describe('a fleet that exists applies only what its plan showed', () => {
  const world = useCloud();
  const { add, apply, labelOf, memberNames, policyOf } = fleetHelpers(world);

  test('so a VM that joins after it waits for the next plan', async () => {
    const web = await add('web');
    await apply(gce());
    let late;
    const { writes } = await apply(gce(RESTART), { meanwhile: async () => (late = await add('late')) });
    expect(writes).toEqual([`${await labelOf(web)}: onHostMaintenance MIGRATE -> TERMINATE`]);
    expect([await policyOf(web), await policyOf(late)]).toEqual([
      GCE.served.restartOnly,
      GCE.served.untouched,
    ]);
    expect((await world.plan(gce(RESTART))).writes).toEqual([expect.stringMatching(/^late /)]);
  });

  test('so a VM that leaves, is deleted or is made again after it is let go unwritten', async () => {
    const ids = [await add('leaving'), await add('deleted'), await add('remade')];
    await apply(gce());
    async function meanwhile() {
      await world.sim.setLabels(ids[0], {});
      for (const id of ids.slice(1)) await world.sim.delete(id);
      await add('remade');
    }
    await apply(gce(RESTART), { meanwhile });
    expect([await world.sim.writes(), memberNames()]).toEqual([[], []]);
  });

  test('so a VM that needs another change by then gets no part of it, and the next run finishes', async () => {
    const id = await add('web');
    await apply(gce());
    const meanwhile = () => world.sim.change(id, { automaticRestart: false });
    const { errors } = await world.stack.apply(gce(RESTART), { meanwhile });
    expect(errors).toContain(`${await labelOf(id)}: It has changed since the plan`);
    expect(await policyOf(id)).toEqual(['MIGRATE', false, undefined]);

    await apply(gce(RESTART), { refresh: false });
    expect(await policyOf(id)).toEqual(GCE.served.restartOnly);
  });

  test('from what was observed, and lists again for a new selection', async () => {
    await add('web');
    await apply(gce());
    await world.add('db', { ...N2, labels: { tier: 'db' } });
    await world.sim.clearRequests();
    const request = { prior: world.priorOf('fleet') };

    const steady = await world.planOne(gce(RESTART).fleet, request, world.session(SNAKE_CASE));
    expect(Object.values(steady.state.members)).toEqual([
      'on_host_maintenance=TERMINATE automatic_restart=true host_error_timeout=default',
    ]);
    expect(await world.sim.requests()).toEqual([]);

    const moved = gce({ ...RESTART, labels: { tier: 'db' } });
    expect(await world.planOne(moved.fleet, request)).toMatchObject({
      state: { id: 'demo/tier=db', members: UNKNOWN },
      writes: [expect.stringMatching(/^db /)],
    });
    await apply(moved);
    expect(memberNames()).toEqual(['db']);
  });
});

describe('a fleet', () => {
  const world = useCloud();
  const { add, apply, denyWritesTo, labelOf, memberNames, plan, planOne } = fleetHelpers(world);

  test('gives the cause of its first ten failures, and the names of the rest', async () => {
    const ids = await world.sim.addVms({ name: 'bad', count: 12, ...N2, labels });
    await add('good');
    denyWritesTo('bad');
    const lines = (await world.stack.apply(gce(RESTART))).errors.split('\n');
    const failed = (await Promise.all(ids.map(labelOf))).sort();
    expect(lines).toEqual([
      '12 of the 13 VMs to change failed, and the others are done. Run again to finish.',
      ...failed
        .slice(0, 10)
        .map((label) => expect.stringContaining(`${label}: Could not call setScheduling`)),
      `Also failed: ${failed.slice(10).join(', ')}`,
    ]);
  });

  test('counts among the VMs to change only those that need it', async () => {
    const bad = await add('bad');
    await add('right', { ...N2, ...GCE.restart });
    denyWritesTo('bad');
    expect((await world.stack.apply(gce(RESTART))).errors.split('\n')).toEqual([
      expect.stringMatching(/^1 of the 1 VM to change failed/),
      expect.stringContaining(await labelOf(bad)),
    ]);
  });

  test('blames no argument for a VM that it skips when it has none left', async () => {
    await add('batch', { ...TIME_LIMITED, hostErrorTimeout: 90 });
    await apply(gce({ hostErrorTimeout: 90 }));
    expect((await plan(gce())).findings).toMatchObject([{ rule: 'hostward/skipped-vm', attribute: '' }]);
  });

  test('selects by zone, in any order and spelling', async () => {
    for (const zone of 'abc') await add(zone, { ...N2, zone: `us-central1-${zone}` });
    await apply(gce({ zones: ['us-central1-c', 'us-central1-a'] }));
    expect([world.stack.state().fleet.id, memberNames()]).toEqual([
      'demo/tier=web/us-central1-a,us-central1-c',
      ['a', 'c'],
    ]);

    const zones = [' us-central1-a', 'projects/demo/zones/us-central1-c', 'us-central1-a'];
    expect((await plan(gce({ zones, project: 'projects/demo' }))).changes).toEqual({});
  });

  test('excludes by name, id or link, and warns of an exclusion that names nothing', async () => {
    const ids = [await add('a'), await add('b'), await add('c'), await add('d')];
    const result = await apply(
      gce({ ...RESTART, exclude: [' a ', ids[1], GCE.respellId(ids[2]), 'x', 'y'] }),
    );
    expect(said(result)).toEqual([
      'exclude: No selected VM is called "x", "y". Check the spelling, or remove it. (hostward/unused-exclusion)',
    ]);
    expect([memberNames(), (await world.sim.writes()).length]).toEqual([['d'], 1]);
    expect((await plan(gce({ ...RESTART, exclude: ['y', 'x', ids[2], ids[1], 'a'] }))).changes).toEqual({});
  });

  test('does not take an empty exclusion for every VM that has no name', async () => {
    const id = await add('db', YANDEX.plain);
    await world.sim.api('PATCH', `/compute/v1/instances/${id}`, { updateMask: 'name' });
    await apply(yandex({ exclude: [''] }));
    expect(memberNames()).toEqual([id]);
  });

  test('warns when it selects nothing, at the argument that selects', async () => {
    const advice =
      'No VM is selected. Check the labels. VMs that this run creates join at apply, if the fleet depends on them. (hostward/empty-fleet)';
    expect(said(await plan(gce()))).toEqual([`labels: ${advice}`]);
    expect(said(await plan(gce({ labels: undefined, all: true })))).toEqual([`all: ${advice}`]);
  });

  test('refuses a VM that a policy or another fleet has claimed', async () => {
    const id = await add('web');
    const refusal = (rival) =>
      `exclude: The fleet selects what is already claimed by ${rival}. 1 VM: web (${uid}). Add each to it, or remove the other policy. (hostward/two-owners)`;
    const { id: uid } = await world.sim.read(id);
    expect((await plan({ own: GCE.policy({ instance: id }), ...gce() })).errors).toBe(
      refusal('a maintenance policy of its own'),
    );
    expect((await plan({ first: GCE.fleet({ project: 'demo', all: true }), ...gce() })).errors).toBe(
      refusal('the fleet demo/*'),
    );
  });

  test.each([
    [
      { labels: undefined },
      'labels: No label is given. Give some or, to select every VM, set "all" to true.',
    ],
    [{ all: true }, 'all: It contradicts the labels. Remove one of the two.'],
    [{ zones: [] }, 'zones: It names no zone. Name some, or leave it out to select all zones.'],
    [
      { zones: ['US Central'] },
      'zones: "US Central" is not the name of a zone. Give one such as "us-central1-a".',
    ],
    [{ project: 'a?b' }, 'project: "a?b" is not the id of a project. Give one such as "my-project".'],
    [{ exclude: ['zones/a/b'] }, 'exclude: "zones/a/b" does not name a Compute Engine VM.'],
  ])('with %j is refused at plan and at apply, with no request', async (args, message) => {
    expect(said(await planOne(gce(args).fleet))).toEqual([expect.stringContaining(message)]);
    await expect(world.applyOne(gce(args).fleet)).rejects.toThrow(message);
    expect(await world.sim.requests()).toEqual([]);
  });

  test.each(['a b', 'a?', ''])('in the folder %j is refused', async (folderId) => {
    expect((await plan(yandex({ folderId }))).errors).toContain(
      'is not the id of a folder. Give one such as "b1g88tflru0ek1omtsu0".',
    );
  });

  test('refuses a number that no machine takes, and with a waiver leaves it to the cloud', async () => {
    await add('web');
    const refused = await plan(gce({ hostErrorTimeout: 100 }));
    expect([refused.ok, rulesOf(refused), refused.writes]).toEqual([
      false,
      ['gce/host-error-timeout', 'hostward/skipped-vm'],
      [],
    ]);
    expect(rulesOf(await plan(yandex({ maintenanceGracePeriod: '2h' })))).toContain('yandex/grace-too-long');

    const waived = await plan(
      gce({ hostErrorTimeout: 100, allow: { 'gce/host-error-timeout': 'a preview' } }),
    );
    expect([waived.ok, rulesOf(waived), waived.writes.length]).toEqual([true, ['gce/host-error-timeout'], 1]);
  });

  test.each([
    ['its project', { project: UNKNOWN }],
    ['its labels', { labels: UNKNOWN }],
    ['a label', { labels: { tier: UNKNOWN } }],
    ['`all`', { labels: undefined, all: UNKNOWN }],
    ['a zone', { zones: [UNKNOWN] }],
    ['an exclusion', { exclude: [UNKNOWN] }],
    ['its intent', { prefer: UNKNOWN }],
    ['its waivers', { allow: UNKNOWN }],
  ])('lists nothing and promises nothing while %s is unknown', async (_, args) => {
    expect(await planOne(gce(args).fleet)).toMatchObject({
      findings: [],
      writes: [],
      state: { members: UNKNOWN },
    });
    expect(await world.sim.requests()).toEqual([]);
  });
});
