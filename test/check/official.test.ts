import { formatFinding } from '../../provider/policy/finding';
import { block, change, check, linesOf, plan, refersTo } from './support';

const VM = 'google_compute_instance.vm';
const TEMPLATE = 'google_compute_instance_template.base';
const CLONE = 'google_compute_instance_from_template.clone';
const GROUP = 'google_compute_node_group.group';
const YANDEX_VM = 'yandex_compute_instance.vm';

const vm = (machine_type, scheduling = undefined, more = {}) => ({
  machine_type,
  scheduling: scheduling && [scheduling],
  ...more,
});
const n2 = (scheduling, more = {}) => vm('n2-standard-4', scheduling, more);
const cards = (count) => ({ guest_accelerator: [{ type: 'nvidia-tesla-t4', count }] });
const confidential = (config, min_cpu_platform = undefined) => ({
  confidential_instance_config: [config],
  min_cpu_platform,
});
const M = { on_host_maintenance: 'MIGRATE' };
const T = { on_host_maintenance: 'TERMINATE' };
const SPOT = { provisioning_model: 'SPOT', preemptible: true, automatic_restart: false };

const adviceOn = (address, values) =>
  check(plan([change(address, values)])).findings.map(
    ({ severity, attribute, fix }) => `${severity} ${attribute}: ${fix}`,
  );
const mustTerminate = 'error on_host_maintenance: Set it to "TERMINATE".';

describe.each([VM, TEMPLATE, 'google_compute_region_instance_template.base'])('%s', (address) => {
  test.each([
    ['an on-demand E2 that terminates', vm('e2-small', T), 'error on_host_maintenance: Set it to "MIGRATE".'],
    ['a GPU with no scheduling block', vm('n1-standard-4', undefined, cards(2)), mustTerminate],
    ['a GPU with an empty policy', vm('g2-standard-4', { on_host_maintenance: '' }), mustTerminate],
    [
      'a machine type by its URL',
      vm('https://x/compute/v1/projects/p/zones/z/machineTypes/a2-highgpu-1g', M),
      mustTerminate,
    ],
    [
      'an RDMA interface',
      n2(M, { network_interface: [{ nic_type: 'GVNIC' }, { nic_type: 'IRDMA' }] }),
      mustTerminate,
    ],
    [
      'SEV-SNP',
      vm('n2d-standard-4', M, confidential({ confidential_instance_type: 'SEV_SNP' }, 'AMD Milan')),
      mustTerminate,
    ],
    [
      'SEV by its older switch',
      vm('c2d-standard-4', M, confidential({ enable_confidential_compute: true })),
      mustTerminate,
    ],
    [
      "preemptible with the provider's default restart",
      n2({ preemptible: true, automatic_restart: true }),
      'error automatic_restart: Set it to false.',
    ],
    [
      "Spot with the provider's default of not preemptible",
      n2({ ...SPOT, preemptible: false }),
      'error preemptible: Set it to true.',
    ],
    [
      'a host error timeout off the step',
      n2({ host_error_timeout_seconds: 100 }),
      'error host_error_timeout_seconds: Set it to 90.',
    ],
    [
      'hours given as seconds',
      n2({ local_ssd_recovery_timeout: [{ seconds: 3 }] }),
      'error local_ssd_recovery_timeout: Set it to { seconds = 3600 }.',
    ],
    [
      'a GPU that migrates, in any case',
      vm('g2-standard-4', { on_host_maintenance: 'Migrate' }),
      mustTerminate,
    ],
    [
      'a policy with a space',
      n2({ on_host_maintenance: 'MIGRATE ' }),
      'error on_host_maintenance: Set it to one of them.',
    ],
    [
      'a word that is no policy',
      n2({ on_host_maintenance: 'RESTART' }),
      'error on_host_maintenance: Set it to one of them.',
    ],
    [
      'a machine type that is no name',
      vm('n2 standard'),
      'error machine_type: Give one such as "n2-standard-4".',
    ],
    ['a value of the wrong type', n2({ automatic_restart: 'yes' }), 'error scheduling: Give true or false.'],
  ])('refuses %s', (_, values, advice) => {
    expect(adviceOn(address, values)).toEqual([advice]);
  });

  test.each([
    ['no scheduling block', n2(undefined)],
    ['Spot with no policy', vm('e2-standard-4', SPOT)],
    ['a Spot GPU with no policy', vm('g2-standard-4', SPOT)],
    ['a block that asks for no GPUs', vm('n1-standard-4', M, cards(0))],
    [
      'SEV on Milan',
      vm('n2d-standard-4', M, confidential({ confidential_instance_type: 'SEV' }, 'AMD Milan')),
    ],
    [
      'a confidential block that is off',
      n2(M, confidential({ enable_confidential_compute: false, confidential_instance_type: '' })),
    ],
    [
      'both timeouts at their limits',
      n2({ host_error_timeout_seconds: 330, local_ssd_recovery_timeout: [{ seconds: 604800 }] }),
    ],
    [
      "a state's empty values",
      n2({
        host_error_timeout_seconds: 0,
        instance_termination_action: '',
        termination_time: '',
        max_run_duration: [],
      }),
    ],
  ])('takes %s', (_, values) => {
    expect(check(plan([change(address, values)]))).toMatchObject({
      findings: [],
      notJudged: [],
      vms: { total: 1, judged: 1 },
    });
  });
});

test("Google's words in lower case warn, and are judged by what they mean", () => {
  const spot = {
    ...SPOT,
    provisioning_model: 'spot',
    instance_termination_action: 'Stop',
    on_host_maintenance: 'terminate',
  };
  expect(adviceOn(VM, vm('e2-medium', spot))).toEqual([
    'warning on_host_maintenance: Set it to "TERMINATE".',
    'warning provisioning_model: Set it to "SPOT".',
    'warning instance_termination_action: Set it to "STOP".',
  ]);
  const sev = confidential({ confidential_instance_type: 'sev' }, 'AMD Milan');
  expect(adviceOn(VM, vm('n2d-standard-4', M, sev))).toEqual([
    'warning confidential_instance_type: Set it to "SEV".',
  ]);
});

describe("Yandex's instance", () => {
  const cpu = (maintenance_policy, maintenance_grace_period, more = {}) => ({
    ...{ platform_id: 'standard-v3', resources: [{ cores: 2, gpus: null }] },
    ...{ maintenance_policy, maintenance_grace_period, ...more },
  });
  const GPU = { platform_id: 'standard-v3-t4', resources: [{ gpus: 1 }] };

  test.each([
    [cpu('restart', '1m0s'), []],
    [cpu('unspecified', ''), []],
    [cpu('', '0s'), []],
    [cpu('restart', '1h0m0s', GPU), []],
    [cpu('migrate', '30s', { platform_id: undefined }), []],
    [cpu('migrate', '30s', GPU), ['error maintenance_policy: Set it to "restart".']],
    [cpu('restart', '2h', GPU), ['error maintenance_grace_period: Set it to "1h0m0s".']],
    [cpu('restart', '1m1s'), ['error maintenance_grace_period: Set it to "1m0s".']],
    [cpu('RESTART', '30s'), ['error maintenance_policy: Set it to "restart".']],
    [cpu('MAINTENANCE_POLICY_UNSPECIFIED', null), ['error maintenance_policy: Set it to "unspecified".']],
    [cpu('terminate', '30s'), ['error maintenance_policy: Set it to one of them.']],
    [cpu('restart', '30'), ['error maintenance_grace_period: Set it to "30s".']],
    [cpu('restart', '30S'), ['error maintenance_grace_period: Set it to "30s".']],
    [cpu('restart', '-5s'), ['error maintenance_grace_period: Write it like "30s".']],
    ...['+30s', '30000000us', '30000000\u00b5s', '30000000\u03bcs', '30000000000ns', '.5m', '29.s1000ms'].map(
      (text) => [cpu('restart', text), ['warning maintenance_grace_period: Set it to "30s".']],
    ),
    ...['30 s', ' 30s', '+30'].map((text) => [
      cpu('restart', text),
      ['error maintenance_grace_period: Set it to "30s".'],
    ]),
    ...['0', '+0', '-0s'].map((text) => [
      cpu('migrate', text),
      ['warning maintenance_grace_period: Set it to "0s".'],
    ]),
    [cpu('restart', '30ns'), ['error maintenance_grace_period: Set it to "1s".']],
    [cpu('restart', '1m'), ['warning maintenance_grace_period: Set it to "1m0s".']],
    [
      cpu('restart', null, { scheduling_policy: [{ preemptible: true }] }),
      ['warning maintenance_policy: Set it to "unspecified".'],
    ],
  ])('%j', (values, advice) => {
    expect(adviceOn(YANDEX_VM, values)).toEqual(advice);
  });

  test('an omitted policy is not an unknown one', () => {
    const after_unknown = { maintenance_policy: true, scheduling_policy: true, placement_policy: true };
    const changes = [change(YANDEX_VM, cpu(undefined, '30s', GPU), { after_unknown })];
    const given = (expressions) =>
      linesOf(check(plan(changes, { resources: [block(YANDEX_VM, expressions)] })));
    expect(given({})).toEqual([`${YANDEX_VM} yandex/grace-without-policy maintenance_policy`]);
    expect(given({ maintenance_policy: refersTo('random_string.x') })).toEqual([
      `${YANDEX_VM} check/not-judged`,
    ]);
  });
});

describe('a policy that a plan shows as unknown', () => {
  const address = `module.a["x.y"].module.b[0].${VM}["k"]`;
  const changes = [
    change(address, vm('g2-standard-4', {}), {
      after_unknown: { scheduling: [{ on_host_maintenance: true }] },
    }),
  ];
  const verdict = (expression, outer = undefined, forEach = undefined) => {
    const resources = [
      block(VM, { scheduling: [{ on_host_maintenance: expression }] }, { for_each_expression: forEach }),
    ];
    const b = { expressions: { inner: refersTo('var.outer') }, module: { resources } };
    const a = { expressions: { outer }, module: { module_calls: { b } } };
    return linesOf(check(plan(changes, { module_calls: { a } })))[0].split(' ')[1];
  };

  test.each([
    ['is not written', [undefined]],
    ['is null', [{ constant_value: null }]],
    ["is a module variable's default", [refersTo('var.inner')]],
    ['comes from a root variable', [refersTo('var.inner.policy', 'var.inner'), refersTo('var.root')]],
    [
      'comes from a constant for_each',
      [refersTo('each.value.policy', 'each.value'), undefined, { constant_value: {} }],
    ],
  ])('is omitted if it %s', (_, args) => expect(verdict(...args)).toBe('gce/cannot-migrate'));

  test.each([
    ['comes from a resource', [refersTo('terraform_data.x.output')]],
    ['comes from one through two modules', [refersTo('var.inner'), refersTo('terraform_data.x.output')]],
    ['comes from one through for_each', [refersTo('each.value'), undefined, refersTo('terraform_data.x')]],
    ['comes from a local', [refersTo('local.policy')]],
  ])('is unknown if it %s', (_, args) => expect(verdict(...args)).toBe('check/not-judged'));

  test('with no configuration, a value is unknown and a whole block is omitted', () => {
    const noBlock = change(VM, vm('g2-standard-4'), {
      after_unknown: { scheduling: true, guest_accelerator: true },
    });
    expect(linesOf(check(plan([...changes, noBlock])))).toEqual([
      `${VM} gce/cannot-migrate on_host_maintenance`,
      `${address} check/not-judged`,
    ]);
  });
});

describe('an instance from a template', () => {
  const template = change(TEMPLATE, vm('g2-standard-4', T, { name: 'base', project: 'demo' }));
  const from = (project, more = {}) =>
    change(CLONE, {
      source_instance_template: `projects/${project}/global/instanceTemplates/base?uniqueId=1`,
      ...more,
    });

  test('takes what it omits from a template of the stack', () => {
    expect(linesOf(check(plan([template, from('demo')])))).toEqual([]);
    expect(linesOf(check(plan([template, from('demo', { scheduling: [M] })])))).toEqual([
      `${CLONE} gce/cannot-migrate on_host_maintenance`,
    ]);
  });

  test("is judged on its own values alone if the template is another's", () => {
    expect(linesOf(check(plan([template, from('other', vm('n2-standard-4', M))])))).toEqual([
      `${CLONE} check/not-judged`,
    ]);
    expect(adviceOn(CLONE, vm('a2-highgpu-1g', M))).toEqual([mustTerminate]);
  });

  const overriding = (inherited, own) =>
    check(plan([change(TEMPLATE, n2(inherited, { name: 'base' })), from('demo', { scheduling: [own] })]));

  test('with a scheduling block of its own, has the switches off that it omits', () => {
    const spot = { provisioning_model: 'SPOT' };
    expect(linesOf(overriding({ automatic_restart: true }, { ...spot, preemptible: true }))).toEqual([]);
    expect(linesOf(overriding(SPOT, spot))).toEqual([`${CLONE} gce/provisioning-model preemptible`]);
  });

  test("with a scheduling block of its own, may or may not keep the template's words", () => {
    expect(overriding(M, SPOT)).toMatchObject({
      findings: [],
      notJudged: [{ fix: 'Repeat the setting in the block.' }],
    });
  });
});

describe('node groups', () => {
  test('a group is judged, and bears on the VMs that name it', () => {
    const group = (values) => change(GROUP, { name: 'group', ...values });
    const affinity = { key: 'compute.googleapis.com/node-group-name', operator: 'IN', values: ['group'] };
    const tenant = change(VM, n2({ ...M, node_affinities: [affinity] }));
    const within = {
      maintenance_policy: 'MIGRATE_WITHIN_NODE_GROUP',
      initial_size: 1,
      maintenance_window: [{ start_time: '04:00' }],
    };
    expect(linesOf(check(plan([group(within), tenant])))).toEqual([
      `${GROUP} gce/node-group-size initial_size`,
      `${GROUP} gce/node-group-window maintenance_window`,
    ]);
    expect(linesOf(check(plan([group({ maintenance_policy: 'RESTART_IN_PLACE' }), tenant])))).toEqual([
      `${VM} gce/cannot-migrate on_host_maintenance`,
    ]);
  });

  test('a group starts at its initial size unless it scales, and may since have grown', () => {
    const single = { maintenance_policy: 'MIGRATE_WITHIN_NODE_GROUP', initial_size: 1 };
    const scaling = (mode) => ({ autoscaling_policy: [{ mode }] });
    const errors = (more) => adviceOn(GROUP, { ...single, ...more }).length;
    expect([scaling('OFF'), scaling('ON'), { ...scaling('OFF'), id: 'group' }].map(errors)).toEqual([
      1, 0, 0,
    ]);
  });

  test("a group does not take a VM's words", () => {
    expect(linesOf(check(plan([change(GROUP, { maintenance_policy: 'MIGRATE' })])))).toContain(
      `${GROUP} hostward/invalid-value maintenance_policy`,
    );
  });
});

describe('a replacement', () => {
  const LIVE = { ...M, automatic_restart: true, preemptible: false, provisioning_model: 'STANDARD' };
  const timeout = { local_ssd_recovery_timeout: [{ seconds: 7200 }] };
  const replacing = (address, before, after, cause) =>
    check(
      plan([
        change(address, n2(after), {
          actions: ['delete', 'create'],
          before: n2(before),
          replace_paths: [[cause, 0]],
        }),
      ]),
    ).findings;

  test('names the scheduling field that causes it, and how to undo it', () => {
    expect(replacing(VM, { ...LIVE, ...timeout }, M, 'scheduling').map(formatFinding)).toEqual([
      expect.stringMatching(
        /^local_ssd_recovery_timeout: .* set it back to \{ seconds = 7200 \}. \(gce\/change-replaces-vm\)$/,
      ),
    ]);
    expect(replacing(VM, LIVE, SPOT, 'scheduling').map(({ attribute }) => attribute)).toEqual([
      'preemptible',
      'provisioning_model',
    ]);
  });

  test('is not reported for another cause, or for a template', () => {
    expect(replacing(VM, { ...LIVE, ...timeout }, undefined, 'boot_disk')).toEqual([]);
    expect(replacing(TEMPLATE, LIVE, SPOT, 'scheduling')).toEqual([]);
  });
});

test('what is being deleted, forgotten or only read is skipped', () => {
  const bad = (more) => change(VM, vm('g2-standard-4', M), more);
  const changes = [
    bad({ actions: ['delete'] }),
    bad({ actions: ['forget'] }),
    { ...bad(), mode: 'data' },
    { ...bad(), deposed: 'a1' },
  ];
  expect(check(plan(changes))).toMatchObject({ findings: [], vms: { total: 0 } });
});

describe('sensitive values', () => {
  const SECRET = 'n2-custom-4-31337';
  const marked = { after_sensitive: { machine_type: true } };

  test('are not quoted, by the resource or by those that take from it', () => {
    const report = check(
      plan([
        change(VM, vm(SECRET, T, { id: 'projects/p/zones/z/instances/vm', ...cards(1) }), marked),
        change('hostward_gce_maintenance_policy.p', { instance: 'projects/p/zones/z/instances/vm', ...M }),
        change(TEMPLATE, vm(SECRET, M, { name: 'base' }), marked),
        change(CLONE, { source_instance_template: 'base' }),
        change(YANDEX_VM, { maintenance_policy: 'p31337' }, { after_sensitive: true }),
      ]),
    );
    expect(new Set(report.findings.map(({ address }) => address)).size).toBe(5);
    expect(JSON.stringify(report)).not.toMatch(/31337|n2-custom/);
  });

  test('hide nothing where no finding could quote them', () => {
    const after_sensitive = {
      project: true,
      metadata: { key: true },
      network_interface: [{ subnetwork: true }],
    };
    expect(check(plan([change(VM, vm('g2-standard-4'), { after_sensitive })])).findings[0].message).toContain(
      'g2-standard-4',
    );
  });
});

test('a legacy preemptible VM that reads back as STANDARD is fine, but may not be asked for that way', () => {
  const values = n2({ ...T, ...SPOT, provisioning_model: 'STANDARD' });
  const existing = change(VM, { ...values, id: 'projects/p/zones/z/instances/vm' }, { actions: ['no-op'] });
  expect(linesOf(check(plan([existing, change('google_compute_instance.new', values)])))).toEqual([
    'google_compute_instance.new gce/provisioning-model provisioning_model',
  ]);
});
