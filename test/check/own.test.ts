import { judgeStack } from '../../provider/check/judge';
import { readStack } from '../../provider/check/readers/document';
import { block, change, check, linesOf, plan, refersTo } from './support';

const VM = 'google_compute_instance.vm';
const [A, B] = ['a', 'b'].map((name) => `hostward_gce_maintenance_policy.${name}`);
const FLEET = 'hostward_gce_fleet_policy.web';
const ID = 'projects/demo/zones/us-central1-a/instances/vm';
const T = { on_host_maintenance: 'TERMINATE' };

const named = { project: 'demo', zone: 'us-central1-a', name: 'vm', labels: { tier: 'web' } };
const vm = (more = {}, changeMore = {}) =>
  change(VM, { machine_type: 'n2-standard-4', ...named, ...more }, changeMore);
const policy = (address, more = {}) => change(address, { instance: ID, ...more });
const fleet = (more = {}, address = FLEET) =>
  change(address, { project: 'demo', labels: { tier: 'web' }, prefer: 'restart', ...more });
const lines = (...args) => linesOf(check(plan(...args)));

describe('a policy', () => {
  test('is judged on its machine, and keeps its own waivers', () => {
    const values = {
      machine: { machine_type: 'a2-highgpu-1g' },
      on_host_maintenance: 'migrate',
      host_error_timeout: '100',
    };
    const { findings, policies } = check(
      plan([policy(A, { ...values, allow: { 'gce/host-error-timeout': 'Tried.' } })]),
    );
    expect(findings).toMatchObject([
      { rule: 'gce/cannot-migrate', attribute: 'on_host_maintenance', waived: undefined },
      { rule: 'gce/host-error-timeout', attribute: 'host_error_timeout', waived: 'Tried.' },
    ]);
    expect(policies).toEqual({ total: 1, judged: 1 });
  });

  test('with no machine is judged on its VM in the same file, and otherwise says that it was not', () => {
    expect(lines([vm({ machine_type: 'e2-medium' }), policy(A, T)])).toEqual([
      `${A} gce/must-migrate on_host_maintenance`,
    ]);
    expect(lines([policy(A, T)])).toEqual([`${A} check/not-judged`]);
  });

  test('on a simulated VM is judged on it, since a plan shows `machine` as unknown', () => {
    const on = (values) =>
      lines([
        change('hostward_gce_simulated_instance.vm', { ...named, ...values }),
        change(A, { instance: ID, ...T }, { after_unknown: { machine: true } }),
      ]);
    expect(on({ machine_type: 'g2-standard-4' })).toEqual([]);
    expect(on({ machine_type: 'e2-medium' })).toEqual([`${A} gce/must-migrate on_host_maintenance`]);
    expect(on({ gpus: 'many' })).toContain('hostward_gce_simulated_instance.vm hostward/invalid-value gpus');
  });

  test('with a `machine` that is written out is judged on it, though a plan shows it as unknown', () => {
    const changes = [
      change(A, { instance: ID, on_host_maintenance: 'MIGRATE' }, { after_unknown: { machine: true } }),
    ];
    const given = (machine) => check(plan(changes, { resources: [block(A, { machine })] }));
    expect(linesOf(given({ constant_value: { machine_type: 'g2-standard-4' } }))).toEqual([
      `${A} gce/cannot-migrate on_host_maintenance`,
    ]);
    expect(given(refersTo('var.machine')).notJudged[0].message).toMatch(
      /^Not known until apply.*: machine\.$/,
    );
  });

  test('gets the verdict that it would get alone, among however many others', () => {
    const types = ['e2-medium', 'g2-standard-4', 'n2-standard-4'];
    const pairs = Array.from({ length: 1200 }, (_, index) => {
      const machine_type = index < 100 ? types[index % 3] : `e2-custom-2-${index * 256}`;
      const scheduling = [{ automatic_restart: index % 4 < 2 }];
      const instance = index % 5 === 0 ? `wrong ${index}` : `${ID}${index}`;
      return [
        change(`${VM}[${index}]`, { ...named, name: `vm${index}`, machine_type, scheduling }),
        policy(`${A}[${index}]`, { instance, automatic_restart: true, ...(index % 2 ? T : {}) }),
      ];
    });
    expect(check(plan(pairs.flat())).findings).toEqual(pairs.flatMap((pair) => check(plan(pair)).findings));
  });

  test("takes spellings that Yandex's provider does not", () => {
    const values = {
      instance: 'fhm1',
      machine: { platform_id: 'standard-v3' },
      maintenance_policy: 'RESTART',
      maintenance_grace_period: '60',
    };
    expect(lines([change('hostward_yandex_maintenance_policy.p', values)])).toEqual([]);
  });
});

test('a simulated instance counts as a VM', () => {
  const values = { ...named, machine_type: 'g2-standard-4', on_host_maintenance: 'MIGRATE' };
  expect(check(plan([change('hostward_gce_simulated_instance.vm', values)]))).toMatchObject({
    findings: [{ rule: 'gce/cannot-migrate' }],
    vms: { total: 1, judged: 1 },
  });
});

test("a fleet's exclusions are not read again for each of its VMs", () => {
  function readsWith(count) {
    const vms = Array.from({ length: count }, (_, index) => ({ ...vm(), address: `${VM}[${index}]` }));
    const stack = readStack(JSON.stringify(plan([fleet(), ...vms])));
    const get = jest.fn(() => ['other']);
    Object.defineProperty(stack.resources[0].values, 'exclude', { get, enumerable: true });
    judgeStack(stack, new Map());
    return get.mock.calls.length;
  }
  expect(readsWith(1)).toBeGreaterThan(0);
  expect(readsWith(50)).toBe(readsWith(1));
});

describe('two owners', () => {
  const twoOwners = (...args) => lines(...args).filter((line) => line.includes('two-owners'));
  const late = (address) => change(address, {}, { after_unknown: { instance: true } });
  const referring = (...pairs) => ({
    resources: pairs.map(([address, ...to]) => block(address, { instance: refersTo(...to) })),
  });

  test('by two spellings of one id', () => {
    const link = policy(B, { instance: `https://www.googleapis.com/compute/v1/${ID}` });
    expect(twoOwners([policy(A), link])).toEqual([`${B} hostward/two-owners instance`]);
  });

  test('by reference to a VM whose id is not known yet', () => {
    const configuration = referring([A, `${VM}.id`, VM], [B, `${VM}.self_link`, VM]);
    expect(twoOwners([vm(), late(A), late(B)], configuration)).toEqual([`${B} hostward/two-owners instance`]);
    expect(twoOwners([vm(), policy(A), late(B)], configuration)).toEqual([
      `${B} hostward/two-owners instance`,
    ]);
  });

  test('by for_each, only under the same key', () => {
    const vms = ['x', 'y'].map((key) => change(`${VM}["${key}"]`, { machine_type: 'n2-standard-4' }));
    const configuration = referring([A, VM, 'each.key'], [B, VM, 'each.key']);
    expect(
      twoOwners([...vms, late(`${A}["x"]`), late(`${A}["y"]`), late(`${B}["y"]`)], configuration),
    ).toEqual([`${B}["y"] hostward/two-owners instance`]);
  });

  test('not with a policy that is being removed', () => {
    expect(
      twoOwners([policy(A), change(B, null, { actions: ['delete'], before: { instance: ID } })]),
    ).toEqual([]);
  });

  test('a fleet and a policy, unless the fleet does not select the VM', () => {
    expect(twoOwners([vm(), policy(A), fleet()])).toEqual([`${FLEET} hostward/two-owners labels`]);
    for (const other of [
      { exclude: ['vm'] },
      { exclude: [ID] },
      { labels: { tier: 'db' } },
      { project: 'other' },
      { zones: ['us-east1-b'] },
    ])
      expect(twoOwners([vm(), policy(A), fleet(other)])).toEqual([]);
  });

  test('two fleets with one selection', () => {
    expect(twoOwners([fleet(), fleet({}, `${FLEET}2`)])).toEqual([`${FLEET}2 hostward/two-owners labels`]);
  });

  test('not two fleets of different clouds, whose project and folder have one name', () => {
    const labels = { tier: 'db' };
    const yandex = change('hostward_yandex_fleet_policy.db', { folder_id: 'demo', labels });
    expect(twoOwners([fleet({ project: 'demo', labels }), yandex])).toEqual([]);
  });
});

describe("a VM's own resource", () => {
  const scheduling = [{ on_host_maintenance: 'MIGRATE', automatic_restart: true }];
  const overrides = (attribute) => [`${VM} check/vm-overrides-policy ${attribute}`];

  test('fights a policy or a fleet that wants another value', () => {
    expect(lines([vm({ scheduling }), policy(A, T)])).toEqual(overrides('on_host_maintenance'));
    expect(lines([vm({ scheduling }), fleet()])).toEqual(overrides('on_host_maintenance'));
    expect(lines([vm({ scheduling }), policy(A, { on_host_maintenance: 'migrate' })])).toEqual([]);
    expect(lines([vm(), policy(A, T)])).toEqual([]);
  });

  test('that exists fights only over what its program holds', () => {
    const live = vm({ scheduling }, { actions: ['no-op'], before: { scheduling } });
    const changes = [live, policy(A, { ...T, automatic_restart: false })];
    const written = (expressions) => lines(changes, { resources: [block(VM, expressions)] });
    expect(written({})).toEqual([]);
    expect(written({ scheduling: [{ min_node_cpus: { constant_value: 2 } }] })).toEqual(
      overrides('automatic_restart'),
    );
  });
});
