import fc from 'fast-check';
import { judgeStack } from '../../provider/check/judge';
import { readWaivers } from '../../provider/check/options';
import { readStack } from '../../provider/check/readers/document';
import { HostwardError } from '../../provider/policy/errors';
import { block, change, check, linesOf, plan, refersTo } from './support';

const VM = 'google_compute_instance.vm';
const GPU = { machine_type: 'g2-standard-4', scheduling: [{ on_host_maintenance: 'MIGRATE' }] };
const UNKNOWN = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';

const state = (root_module) => ({ format_version: '1.0', values: { root_module } });
const inState = (address, values) => ({ address, mode: 'managed', type: 'google_compute_instance', values });

function resource(name, inputs, more = {}, type = 'gcp:compute/instance:Instance') {
  return { urn: `urn:pulumi:dev::demo::${type}::${name}`, type, inputs, ...more };
}
const step = (op, newState, oldState = undefined, more = {}) => ({
  op,
  urn: newState.urn,
  newState,
  oldState,
  ...more,
});
const byName = (report) => linesOf(report).map((line) => line.replace(/^urn:\S*::/, ''));

describe('a Terraform state', () => {
  test('is read through its modules', () => {
    const child_modules = [{ child_modules: [{ resources: [inState(`module.a.module.b.${VM}`, GPU)] }] }];
    expect(linesOf(check(state({ child_modules })))).toEqual([
      `module.a.module.b.${VM} gce/cannot-migrate on_host_maintenance`,
    ]);
  });

  test('may be empty, as may a plan', () => {
    for (const document of [
      { format_version: '1.0' },
      { format_version: '1.2', planned_values: { root_module: {} } },
    ])
      expect(check(document).vms).toEqual({ total: 0, judged: 0 });
  });

  test('is refused if its modules nest without end', () => {
    const nested = (depth) => (depth === 0 ? {} : { child_modules: [nested(depth - 1)] });
    expect(check(state(nested(100))).findings).toEqual([]);
    expect(() => check(state(nested(101)))).toThrow('nest more than 100 deep');
  });
});

describe('a Pulumi preview', () => {
  const gpu = { machineType: 'g2-standard-4' };

  test("has the provider's defaults filled in", () => {
    const spot = resource('spot', { machineType: 'e2-medium', scheduling: { provisioningModel: 'SPOT' } });
    expect(byName(check({ steps: [step('create', spot)] }))).toEqual([
      'spot gce/spot-cannot-restart automaticRestart',
      'spot gce/provisioning-model preemptible',
    ]);
  });

  test('lets an update keep the policy that the VM has, and not a replacement', () => {
    const old = resource('vm', gpu, { outputs: { scheduling: { onHostMaintenance: 'TERMINATE' } } });
    expect(byName(check({ steps: [step('update', resource('vm', gpu), old)] }))).toEqual([]);
    const steps = ['create-replacement', 'replace', 'delete-replaced'].map((op) =>
      step(op, resource('vm', gpu), old),
    );
    expect(byName(check({ steps }))).toEqual(['vm gce/cannot-migrate onHostMaintenance']);
  });

  test.each([
    ['unknown', UNKNOWN],
    ['masked', '[secret]'],
    [
      'secret',
      {
        '4dabf18193072939515e22adb298388d': '1b47061264138c4ac30d75fd1eb44270',
        plaintext: '"g2-standard-4"',
      },
    ],
  ])('does not judge what is %s', (_, machineType) => {
    expect(byName(check({ steps: [step('create', resource('vm', { machineType }))] }))).toEqual([
      'vm check/not-judged',
    ]);
  });

  test.each([
    ['gcp:compute/instanceTemplate:InstanceTemplate', gpu],
    ['gcp:compute/regionInstanceTemplate:RegionInstanceTemplate', gpu],
    [
      'gcp:compute/instanceFromTemplate:InstanceFromTemplate',
      { ...gpu, scheduling: { onHostMaintenance: 'MIGRATE' } },
    ],
    [
      'yandex:index/computeInstance:ComputeInstance',
      { platformId: 'gpu-standard-v3', maintenancePolicy: 'migrate' },
    ],
    ['hostward:gce:MaintenancePolicy', { instance: UNKNOWN, machine: gpu, onHostMaintenance: 'MIGRATE' }],
  ])('judges %s', (type, inputs) => {
    expect(check({ steps: [step('create', resource('x', inputs, {}, type))] }).findings).toMatchObject([
      { rule: expect.stringMatching(/cannot-migrate$/) },
    ]);
  });

  test('skips what is deleted or only read', () => {
    expect(check({ steps: ['delete', 'read'].map((op) => step(op, resource(op, gpu))) }).vms.total).toBe(0);
  });
});

test('a stack export is judged as its resources stand, less those that await deletion', () => {
  const outputs = (onHostMaintenance) => ({
    machineType: 'g2-standard-4',
    scheduling: { onHostMaintenance },
  });
  const resources = [
    resource('imported', {}, { outputs: outputs('TERMINATE') }),
    resource('wrong', {}, { outputs: outputs('MIGRATE') }),
    resource('old', {}, { outputs: outputs('MIGRATE'), delete: true }),
  ];
  expect(byName(check({ version: 3, deployment: { resources } }))).toEqual([
    'wrong gce/cannot-migrate onHostMaintenance',
  ]);
});

test('a run that failed is not taken for a whole stack', () => {
  for (const document of [
    { ...plan([]), errored: true },
    { steps: [], diagnostics: [{ severity: 'error' }] },
  ])
    expect(check(document).notJudged).toMatchObject([
      { message: expect.stringContaining('failed part-way') },
    ]);
});

describe('waivers', () => {
  const document = plan([0, 1].map((index) => change(`${VM}[${index}]`, GPU)));
  const waived = (address) =>
    check(document, { [address]: { 'gce/cannot-migrate': 'Why.' } }).findings.map((each) => each.waived);

  test('cover one instance, or all of a resource', () => {
    expect([`${VM}[1]`, VM, `${VM}2`].map(waived)).toEqual([
      [undefined, 'Why.'],
      ['Why.', 'Why.'],
      [undefined, undefined],
    ]);
  });

  test.each([
    [{ [VM]: { 'gce/cannot-migrat': 'Why.' } }, 'Did you mean "gce/cannot-migrate"?'],
    [{ [VM]: { 'gce/cannot-migrate': null } }, 'no reason'],
    [{ [VM]: { 'hostward/two-owners': 'Why.' } }, 'not a rule that this resource can waive'],
    [{ [VM]: ['gce/cannot-migrate'] }, 'is not a map'],
    [[VM], 'a map from an address'],
  ])('%j is refused', (waivers, message) => {
    expect(() => readWaivers(waivers)).toThrow(message);
  });
});

describe('a damaged file', () => {
  const POLICY = 'hostward_gce_maintenance_policy.p';
  const scheduling = [
    {
      on_host_maintenance: 'MIGRATE',
      max_run_duration: [{ seconds: 60 }],
      node_affinities: [{ key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: ['g'] }],
    },
  ];
  const values = {
    ...GPU,
    scheduling,
    project: 'p',
    zone: 'z',
    name: 'vm',
    labels: { a: 'b' },
    guest_accelerator: [{ type: 't4', count: 1 }],
  };
  const marks = {
    after_unknown: { id: true, scheduling: [{ provisioning_model: true }] },
    after_sensitive: { zone: true },
  };
  const live = {
    id: 'projects/p/zones/z/instances/vm',
    outputs: { scheduling: { preemptible: true } },
    ignoreChanges: ['zone'],
  };
  const pulumiVm = resource(
    'vm',
    { machineType: 'e2-medium', scheduling: { onHostMaintenance: 'TERMINATE' } },
    live,
  );
  const pulumiPolicy = resource(
    'p',
    { instance: UNKNOWN, automaticRestart: false },
    { propertyDependencies: { instance: [pulumiVm.urn] } },
    'hostward:gce:MaintenancePolicy',
  );
  const SAMPLES = [
    plan(
      [
        change(`module.m.${VM}`, values, {
          ...marks,
          actions: ['delete', 'create'],
          before: values,
          replace_paths: [['scheduling']],
        }),
        change(
          `module.m.${POLICY}["k"]`,
          { automatic_restart: false, machine: GPU, allow: { 'gce/must-migrate': 'Why.' } },
          { after_unknown: { instance: true } },
        ),
        change('hostward_gce_fleet_policy.f', {
          project: 'p',
          labels: { a: 'b' },
          prefer: 'restart',
          exclude: ['x'],
          zones: ['z'],
        }),
        change('google_compute_node_group.g', {
          name: 'g',
          initial_size: 1,
          maintenance_window: [{ start_time: '04:00' }],
        }),
        change('google_compute_instance_template.t', { ...GPU, name: 't', disk: [{ type: 'SCRATCH' }] }),
        change('google_compute_instance_from_template.c', { source_instance_template: 't', scheduling }),
        change('yandex_compute_instance.y', {
          platform_id: 'standard-v3',
          resources: [{ gpus: 1 }],
          maintenance_policy: 'restart',
          maintenance_grace_period: '1m',
          placement_policy: [{ host_affinity_rules: [{ key: 'yc.hostId', op: 'IN' }] }],
        }),
      ],
      {
        module_calls: {
          m: {
            expressions: { v: refersTo('var.v') },
            module: {
              resources: [
                block(VM, { scheduling: [{ provisioning_model: refersTo('var.v', 'each.value') }] }),
                block(POLICY, { instance: refersTo(VM) }),
              ],
            },
          },
        },
      },
    ),
    state({ resources: [inState(VM, values)], child_modules: [{ resources: [inState(VM, values)] }] }),
    {
      steps: [
        step('replace', pulumiVm, pulumiVm, { replaceReasons: ['scheduling'] }),
        step('create', pulumiPolicy),
      ],
      changeSummary: { same: 1 },
    },
    { version: 3, deployment: { resources: [pulumiVm, pulumiPolicy] } },
  ].map((sample) => JSON.stringify(sample));

  const placesIn = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];

  test('gives a report or advice, and never crashes', () => {
    const junk = fc.oneof(
      fc.constantFrom(null, true, '', 0, -1, [], {}, [null], [[]], UNKNOWN, { toString: 1 }),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const damage = fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 4 });
    const property = fc.property(fc.constantFrom(...SAMPLES), damage, (sample, blows) => {
      const document = JSON.parse(sample);
      const places = placesIn(document);
      for (const [place, value] of blows) {
        const [container, key] = places[place % places.length];
        container[key] = value;
      }
      try {
        const { vms } = check(document);
        expect(vms.judged).toBeLessThanOrEqual(vms.total);
      } catch (error) {
        if (!(error instanceof HostwardError)) throw error;
      }
    });
    fc.assert(property, { seed: 5, numRuns: 1500 });
  });

  test('is refused wherever it is cut off', () => {
    const property = fc.property(fc.constantFrom(...SAMPLES), fc.nat(), (sample, length) => {
      expect(() => readStack(sample.slice(0, length % sample.length))).toThrow('terraform show -json');
    });
    fc.assert(property, { seed: 5 });
  });

  test('with a value nested without end gets a finding', () => {
    const text = JSON.stringify(plan([change(VM, { machine_type: 0 }, { after_unknown: { zone: 0 } })]));
    const { resources } = readStack(text.replaceAll(':0', `:${'['.repeat(50_000)}${']'.repeat(50_000)}`));
    expect(linesOf(judgeStack({ spelling: 'snake', resources }, new Map()))[0]).toBe(
      `${VM} hostward/invalid-value machine_type`,
    );
  });
});
