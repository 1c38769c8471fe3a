import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { DiffResponse, PropertyDiff } from '@pulumi/pulumi/proto/provider_pb';
import { version } from '../../../package.json';
import schema from '../../../schema.json';
import { startCloud } from '../../../sdk/testing';
import { CLOUDS, GCE } from '../../e2e/lifecycle/clouds';
import { run } from '../../support/process';
import { tokenOf } from '../../support/pulumi-plugin';
import { PLUGIN, specialSecretSig, specialSigKey, startPlugin, unknown } from './client';

const { DIFF_NONE, DIFF_SOME } = DiffResponse.DiffChanges;
const POLICY = 'hostward:gce:MaintenancePolicy';
const secret = (value) => ({ [specialSigKey]: specialSecretSig, value });
const secretsIn = (values) => Object.keys(values).filter((name) => values[name][specialSigKey]);
const failureOf = (call) =>
  call.then(
    () => 'no failure',
    ({ details }) => details,
  );

let sim, plugin, policy, instance;
const others = [];

async function anotherPlugin(settings) {
  others.push(await startPlugin(settings));
  return others.at(-1);
}

beforeEach(async () => {
  sim = await startCloud({ serve: true });
  instance = await sim.addVm({ name: 'hush', ...GCE.plain, labels: { tier: 'classified' } });
  plugin = await anotherPlugin({ simulator: sim.url });
  policy = plugin.resource(POLICY);
});

afterEach(async () => {
  for (const each of others.splice(0)) each.close();
  await sim.close();
});

describe('schema.json', () => {
  /** Where `value` is not what `type` promises. */
  function breaches(value, type, at) {
    const { properties, required = [], ...rest } = schema.types[type.$ref?.replace('#/types/', '')] ?? type;
    if (properties) {
      return [
        ...required.filter((name) => !(name in value)).map((name) => `${at}.${name} is missing`),
        ...Object.entries(value).flatMap(([name, member]) =>
          name in properties ? breaches(member, properties[name], `${at}.${name}`) : `${at}.${name} is extra`,
        ),
      ];
    }
    const element = rest.items ?? rest.additionalProperties;
    if (element) return Object.values(value).flatMap((member) => breaches(member, element, `${at}[]`));
    return (rest.oneOf ?? [rest]).some((each) => each.type === typeof value) ? [] : [`${at} is mistyped`];
  }

  test('is served as it is committed, under its version', async () => {
    expect(JSON.parse((await plugin.call('getSchema')).schema)).toEqual(schema);
    expect(await plugin.call('getPluginInfo')).toEqual({ version });
  });

  test('describes what every resource and function gives', async () => {
    const served = {};
    for (const cloud of CLOUDS) {
      const create = async ({ type, args }) => {
        const { id, outputs } = await plugin.resource(tokenOf(type)).create(args);
        served[tokenOf(type)] = breaches(outputs, schema.resources[tokenOf(type)], type);
        return { instance: id, machine: outputs.machine };
      };
      const vm = await create(cloud.vm({ name: 'trainer', ...cloud.gpu }));
      await create(cloud.policy({ ...vm, ...cloud.restart }));
      await create(cloud.fleet({ all: true, exclude: ['trainer'], prefer: 'restart' }));

      const tok = `hostward:${cloud.name}:recommend`;
      const { outputs } = schema.functions[tok];
      const recommend = async (args) => (await plugin.call('invoke', { tok, args })).return;
      const [met, unmet] = [
        await recommend(cloud.plain),
        await recommend({ ...cloud.gpu, prefer: 'migrate' }),
      ];
      expect(unmet.unmet).toContain('has a GPU');
      expect(Object.keys(met).sort()).toEqual(outputs.required.toSorted());
      served[tok] = [met, unmet].flatMap((answer) => breaches(answer, outputs, tok));
    }
    const tokens = Object.keys({ ...schema.resources, ...schema.functions });
    expect(served).toEqual(Object.fromEntries(tokens.map((token) => [token, []])));
  });

  test('is all that is served', async () => {
    expect(await failureOf(plugin.resource('hostward:gce:Disk').create({}))).toContain(
      'has no "hostward:gce:Disk"',
    );
    const { failuresList } = await plugin.call('checkConfig', { news: { version, simulater: '.hostward' } });
    expect(failuresList).toMatchObject([{ reason: expect.stringContaining('Did you mean "simulator"?') }]);
    const args = { machineTyp: 'n2-standard-4' };
    expect(await failureOf(plugin.call('invoke', { tok: 'hostward:gce:recommend', args }))).toContain(
      'Did you mean "machineType"?',
    );
  });
});

describe('a diff', () => {
  test('says of each input whether it is added, changed, dropped or replaces the resource', async () => {
    const made = await policy.create({ instance, onHostMaintenance: 'MIGRATE', hostErrorTimeout: '2m' });
    const other = await sim.addVm({ name: 'other', ...GCE.plain });
    const diff = await policy.diff(made, {
      instance: other,
      onHostMaintenance: 'TERMINATE',
      automaticRestart: false,
    });
    const { ADD, DELETE, UPDATE, UPDATE_REPLACE } = PropertyDiff.Kind;
    expect(diff).toMatchObject({ replacesList: ['instance'], deletebeforereplace: false });
    expect(Object.fromEntries(diff.detaileddiffMap.map(([name, { kind }]) => [name, kind]))).toEqual({
      instance: UPDATE_REPLACE,
      onHostMaintenance: UPDATE,
      automaticRestart: ADD,
      hostErrorTimeout: DELETE,
    });
  });

  test('finds drift with no refresh and names the write, unless the field is ignored', async () => {
    const args = { instance, ...GCE.restart };
    const made = await policy.create(args);
    await sim.change(instance, { hostErrorTimeout: '90s' });
    expect(await policy.diff(made, args, ['hostErrorTimeout'])).toMatchObject({ changes: DIFF_NONE });

    const diff = await policy.diff(made, args);
    expect(diff).toMatchObject({ changes: DIFF_SOME, diffsList: [] });
    expect(plugin.logs.at(-1)).toMatch(/^hush \(\d+\): hostErrorTimeout 90s -> 2m$/);
    await diff.update(false);
    expect(GCE.policyIn(await sim.read(instance))).toEqual(GCE.served.restart);
  });
});

describe('a preview', () => {
  test('gives the outputs that the update then does, and writes nothing', async () => {
    const made = await policy.create({ instance });
    const { update } = await policy.diff(made, { instance, ...GCE.changed });
    const previewed = await update(true);
    expect(await sim.writes()).toEqual([]);
    expect(previewed.outcome).not.toEqual(made.outputs.outcome);
    expect(await update(false)).toEqual(previewed);
  });

  test('leaves unknown what follows from an unknown, and no more', async () => {
    const { outputs } = await policy.create({ instance, automaticRestart: unknown }, true);
    expect(outputs).toMatchObject({
      automaticRestart: unknown,
      outcome: unknown,
      effective: { onHostMaintenance: 'MIGRATE', automaticRestart: unknown },
    });
  });

  test("hands a new VM's machine to its policy with the unique id unknown", async () => {
    const vm = plugin.resource('hostward:gce:SimulatedInstance');
    const { machine } = (await vm.create(GCE.vm({ name: 'new', ...GCE.plain }).args, true)).outputs;
    const { inputs } = await policy.create({ instance: unknown, machine }, true);
    expect(inputs.machine).toMatchObject({ ...GCE.plain, instanceId: unknown });
  });
});

describe('a secret', () => {
  const DERIVED = ['effective', 'outcome', 'uniqueId'];

  test('stays one in the outputs that follow from it, through a refresh, and is in no id or log', async () => {
    const selfLink = GCE.respellId(instance);
    const made = await policy.create({ instance: secret(selfLink), ...GCE.restart });
    for (const { id, inputs, outputs } of [made, await policy.refresh(made)]) {
      expect(id).toBe('[secret]');
      expect(secretsIn(inputs)).toEqual(['instance']);
      expect(secretsIn(outputs).sort()).toEqual(['instance', ...DERIVED].sort());
    }
    expect(GCE.policyIn(await sim.read(instance))).toEqual(GCE.served.restart);
    expect(await policy.diff(made, { instance: secret(selfLink), ...GCE.restart })).toMatchObject({
      changes: DIFF_NONE,
    });
    expect(plugin.logs.at(-1)).toBe('Changes the policy of 1 VM.');

    await sim.deny('*');
    const failure = await failureOf(policy.refresh(made));
    expect(failure).toContain('403');
    expect(failure).not.toMatch(/hush|demo/);
  });

  test('that was plain text until now is taken out of the outputs by an update', async () => {
    const made = await policy.create({ instance, hostErrorTimeout: '2m' });
    const diff = await policy.diff(made, { instance, hostErrorTimeout: secret('2m') });
    expect(diff.changes).toBe(DIFF_SOME);
    expect(secretsIn(await diff.update(false)).sort()).toEqual(['hostErrorTimeout', ...DERIVED].sort());
  });

  test('is not given away by a finding, which still names the attribute and the rule', async () => {
    const failure = await failureOf(policy.create({ instance, hostErrorTimeout: secret(100) }));
    expect(failure).toMatch(/^hostErrorTimeout: Its secret value breaks this rule\. .*\(gce\/[-a-z]+\)$/);
    expect(failure).not.toMatch(/\d/);
  });

  test('inside a value makes all of it secret, and is masked in the findings on others', async () => {
    const args = { project: 'demo', labels: { tier: secret('classified') }, prefer: 'restart' };
    const { id, outputs } = await plugin.resource('hostward:gce:FleetPolicy').create(args);
    expect([id, ...secretsIn(outputs).sort()]).toEqual(['[secret]', 'labels', 'memberCount', 'members']);

    const rival = await failureOf(policy.create({ instance }));
    expect(rival).toContain('already claimed by the fleet');
    expect(rival).not.toContain('classified');
  });

  test("stays one in a function's answer, and in the backend", async () => {
    const args = { machineType: secret('a2-highgpu-1g') };
    const answer = await plugin.call('invoke', { tok: 'hostward:gce:recommend', args });
    expect(secretsIn(answer.return).sort()).toEqual(['outcome', 'settings']);

    const hidden = await anotherPlugin({ simulator: secret(sim.url) });
    const { inputs, outputs } = await hidden.resource(POLICY).create({ instance });
    expect([secretsIn(inputs), secretsIn(outputs)]).toEqual([['backend'], ['backend']]);
    expect(hidden.logs).toEqual(['Simulated in [secret]: no real VM is touched.']);
  });
});

describe('the plugin', () => {
  test('gives up a request on Cancel', async () => {
    const silent = createServer().listen(0, '127.0.0.1');
    others.push(silent);
    await once(silent, 'listening');
    const waiting = await anotherPlugin({ simulator: `http://127.0.0.1:${silent.address().port}` });
    const failure = failureOf(waiting.resource(POLICY).create({ instance }));
    await once(silent, 'request');
    await waiting.call('cancel');
    expect(await failure).toContain('interrupted');
  });

  test('ends when its engine is killed', async () => {
    const engine = spawn('sh', ['-c', '"$@"; exit', 'sh', process.execPath, PLUGIN, '127.0.0.1:1']);
    await once(engine.stdout, 'data');
    engine.kill('SIGKILL');
    // The pipe closes once the plugin, which shares it, has ended too.
    expect(await text(engine.stderr)).toBe('');
  });

  test('says what it is when started by hand', async () => {
    expect(await run(process.execPath, [PLUGIN])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('hostward install pulumi'),
    });
  });
});
