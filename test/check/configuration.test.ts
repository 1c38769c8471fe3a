import { block, change, check, linesOf, plan, refersTo } from './support';

const VM = 'google_compute_instance.vm';
const TEMPLATE = 'google_compute_instance_template.base';
const CLONE = 'google_compute_instance_from_template.clone';
const DATA = 'data.hostward_gce_recommendation.r';
const ADDRESS = 'google_compute_address.ip';
const [ERROR, OPEN] = ['gce/cannot-migrate', 'check/not-judged'];

const output = (resource) => refersTo(`${resource}.out`, resource);
const gpu = (address, after_unknown, after = {}) =>
  change(address, { machine_type: 'g2-standard-4', ...after }, { after_unknown });

/** The rules that a plan breaks, in which something uses the attribute `out` of each of `late`. */
function rulesOf(changes, root, late = [], terraform_version = '1.9.0') {
  const sources = late.map((address) => ({
    address,
    mode: /(^|\.)data\./.test(address) ? 'data' : 'managed',
    type: address.split('.').at(-2),
    change: { after_unknown: { out: true } },
  }));
  const relevant_attributes = late.map((resource) => ({ resource, attribute: ['out'] }));
  const report = check({ ...plan([...sources, ...changes], root), terraform_version, relevant_attributes });
  return linesOf(report).map((line) => line.split(' ')[1]);
}

describe('a block that is unknown, and not in the configuration', () => {
  const noBlock = (address = VM) => [gpu(address, { scheduling: true })];
  const holding = (expressions = {}) => ({ resources: [block(VM, expressions)] });

  test.each([
    ['no value is late', [], {}, ERROR],
    ['only an address and an image are late', [ADDRESS, 'data.google_compute_image.os'], {}, ERROR],
    ['a late setting is used in plain sight', [DATA], { description: output(DATA) }, ERROR],
    ["another module's setting is late", [`module.other.${DATA}`], {}, ERROR],
    ['a late data source is used out of sight', [DATA], {}, OPEN],
    ['a late terraform_data is used out of sight', ['terraform_data.x[0]'], {}, OPEN],
  ])('when %s', (_, late, expressions, rule) => {
    expect(rulesOf(noBlock(), holding(expressions), late)).toEqual([rule]);
  });

  test.each([
    ['a late setting that it uses out of sight', output(DATA), {}, OPEN],
    ['a local that may hold one', refersTo('local.settings'), {}, OPEN],
    ['a late setting that it uses in plain sight', output(DATA), { description: refersTo('var.v') }, ERROR],
    ['an address', output(ADDRESS), {}, ERROR],
  ])('in a module that is given %s', (_, v, expressions, rule) => {
    const root = { module_calls: { m: { expressions: { v }, module: holding(expressions) } } };
    expect(rulesOf(noBlock(`module.m[0].${VM}`), root, [DATA, ADDRESS])).toEqual([rule]);
  });

  test('inside another may be the time limit that a termination action needs', () => {
    const changes = [
      change(TEMPLATE, { name: 'base', machine_type: 'n2-standard-4' }),
      change(
        CLONE,
        { source_instance_template: 'base', scheduling: [{ instance_termination_action: 'STOP' }] },
        { after_unknown: { scheduling: [{ max_run_duration: true }] } },
      ),
    ];
    const root = { resources: [block(CLONE, { scheduling: [{}] })] };
    expect(rulesOf(changes, root, [DATA])).toEqual([OPEN]);
    expect(rulesOf(changes, root)).toEqual(['gce/termination-action']);
  });

  test('is no RDMA interface just because an address is late', () => {
    const changes = [
      change(TEMPLATE, { name: 'base', machine_type: 'n2-standard-4' }),
      change(
        CLONE,
        { source_instance_template: 'base', network_interface: [{}] },
        { after_unknown: { network_interface: [{ nic_type: true }] } },
      ),
    ];
    expect(rulesOf(changes, { resources: [block(CLONE, {})] }, [ADDRESS])).toEqual([]);
  });

  test('is dynamic for certain in an update, and where the provider does not fill it in', () => {
    const before = { scheduling: [{ on_host_maintenance: 'TERMINATE' }] };
    const [update] = noBlock();
    Object.assign(update.change, { actions: ['update'], before });
    expect(rulesOf([update], holding())).toEqual([OPEN]);
    const cards = change(
      TEMPLATE,
      { machine_type: 'n1-standard-4' },
      { after_unknown: { guest_accelerator: true } },
    );
    expect(rulesOf([cards], { resources: [block(TEMPLATE, {})] })).toEqual([OPEN]);
  });
});

describe.each([
  ['inside a dynamic block', {}],
  ['from a local', { scheduling: [{ on_host_maintenance: refersTo('local.policy') }] }],
])('a policy that is unknown, %s', (_, expressions) => {
  const changes = [
    gpu(`module.m.${VM}`, { scheduling: [{ on_host_maintenance: true }] }, { scheduling: [{}] }),
  ];
  const root = (call = {}) => ({
    module_calls: { m: { ...call, module: { resources: [block(VM, expressions)] } } },
  });

  test('is omitted if nothing late can reach it', () => {
    expect(rulesOf(changes, root(), [ADDRESS])).toEqual([ERROR]);
  });

  test('is not judged if something can', () => {
    expect(rulesOf(changes, root(), [`module.m.${ADDRESS}`])).toEqual([OPEN]);
    const call = { expressions: { v: refersTo('each.value') }, for_each_expression: refersTo('local.vms') };
    expect(rulesOf(changes, root(call), [DATA])).toEqual([OPEN]);
  });

  test('is not judged if the engine is too old to say', () => {
    expect(rulesOf(changes, root(), [], '1.1.9')).toEqual([OPEN]);
  });
});

describe('a template whose link is not known yet', () => {
  const template = (address, machine_type) =>
    change(address, { machine_type, scheduling: [{ on_host_maintenance: 'TERMINATE' }] });
  const clone = (address) => change(address, { scheduling: [{ on_host_maintenance: 'MIGRATE' }] });
  const from = (...references) => ({
    resources: [block(CLONE, { source_instance_template: refersTo(...references) })],
  });
  const pair = [template(`${TEMPLATE}[0]`, 'n2-standard-4'), template(`${TEMPLATE}[1]`, 'g2-standard-4')];

  test('is found by count.index', () => {
    const clones = [0, 1].map((index) => clone(`${CLONE}[${index}]`));
    expect(linesOf(check(plan([...pair, ...clones], from(TEMPLATE, 'count.index'))))).toEqual([
      `${CLONE}[1] ${ERROR} on_host_maintenance`,
    ]);
  });

  test('is found with no index only if it has one instance', () => {
    expect(rulesOf([pair[1], clone(CLONE)], from(TEMPLATE))).toEqual([ERROR]);
    expect(rulesOf([...pair, clone(CLONE)], from(TEMPLATE))).toEqual([OPEN]);
  });

  test("is found through one module's output and another's variable", () => {
    const module_calls = {
      a: { module: { outputs: { link: { expression: output(TEMPLATE) } } } },
      b: { expressions: { v: refersTo('module.a["x.y"].link', 'module.a["x.y"]') }, module: from('var.v') },
    };
    const changes = [
      template(`module.a["x.y"].${TEMPLATE}`, 'g2-standard-4'),
      clone(`module.b["z"].${CLONE}`),
    ];
    expect(rulesOf(changes, { module_calls })).toEqual([ERROR]);
  });
});
