/** No-op previews, beside dynamic resources that do nothing: the engine's own cost. */
import path from 'node:path';
import { version } from '../../package.json';
import { serveStore, storeWith, vmIds } from '../support/cloud';
import { seconds, sideBySide } from '../support/measure';
import { hostward, run, type Command } from '../support/process';
import { projectWith } from '../support/project';
import type { Row } from '../support/report';
import { engine } from '../support/terraform';

const DECLARE = {
  dynamic: `(kind, name, args) => new (require('hostward/pulumi').gce[kind])(name, args)`,
  plugin: `(kind, name, args) => new pulumi.CustomResource('hostward:gce:' + kind, name, args, { version: '${version}' })`,
};
const FLEET = `declare('FleetPolicy', 'all', { project: 'demo', labels: { tier: 'bench' }, hostErrorTimeout: 120 });`;

const policies = (count: number): string =>
  `${JSON.stringify(vmIds(count))}.forEach((instance, i) => declare('MaintenancePolicy', 'vm-' + i, { instance, hostErrorTimeout: 120 }));`;

const empties = (count: number): string => `const provider = { create: async () => ({ id: 'empty' }) };
for (let i = 0; i < ${count}; i++) new pulumi.dynamic.Resource(provider, 'empty-' + i, {});`;

/** The floor: a provider that does nothing either, but whose resources hold as much as a policy does. */
const loadedEmpties = (count: number): string => `
const { outcome } = require('hostward').gce.assess({ machineType: 'n2-standard-4' });
const effective = { onHostMaintenance: 'MIGRATE', automaticRestart: true, hostErrorTimeout: '2m' };
const provider = { create: async (inputs) => ({ id: 'empty', outs: inputs }) };
${JSON.stringify(vmIds(count))}.forEach((instance, i) =>
  new pulumi.dynamic.Resource(provider, 'empty-' + i, { instance, hostErrorTimeout: 120, backend: 'cloud', uniqueId: '1', effective, outcome }));`;

/** Brings a stack up, and gives its preview. */
async function previewOf(
  program: string,
  simulator: string,
  route: keyof typeof DECLARE = 'dynamic',
): Promise<Command> {
  const runtime = { name: 'nodejs', options: { typescript: false } };
  const cwd = projectWith({
    'Pulumi.yaml': JSON.stringify({ name: 'bench', runtime, config: { 'hostward:simulator': simulator } }),
    'index.js': `const pulumi = require('@pulumi/pulumi');\nconst declare = ${DECLARE[route]};\n${program}`,
    'policy/PulumiPolicy.yaml': 'runtime: nodejs',
    'policy/package.json': '{ "name": "policy", "version": "1.0.0" }',
    'policy/index.js': `require('hostward/policy-pack').startPolicyPack();`,
  });
  const env = {
    PULUMI_BACKEND_URL: `file://${cwd}`,
    PULUMI_HOME: path.join(cwd, 'home'),
    PULUMI_CONFIG_PASSPHRASE: '',
  };
  const pulumi = await engine('pulumi');
  const command = (...args: string[]): Command => ({
    argv: [pulumi, ...args, '--non-interactive'],
    cwd,
    env,
  });
  if (route === 'plugin') await run({ ...hostward('install', 'pulumi'), env });
  await run(command('stack', 'init', 'dev'));
  await run(command('up', '--yes', '--skip-preview'));
  return command('preview', '--expect-no-changes');
}

async function* compare(
  work: string,
  program: string,
  vms: number,
  resources: number,
  atMost: number,
): AsyncGenerator<Row> {
  const server = await serveStore(await storeWith(vms));
  const dynamic = await previewOf(program, server.url);
  const [ours, empty, floor, plugin, withPack] = await sideBySide(
    7,
    seconds(dynamic),
    seconds(await previewOf(empties(resources), server.url)),
    seconds(await previewOf(loadedEmpties(resources), server.url)),
    seconds(await previewOf(program, server.url, 'plugin')),
    seconds({ ...dynamic, argv: [...dynamic.argv, '--policy-pack', 'policy'] }),
  );
  server.stop();
  const beside: Row['beside'] = [`${resources} empty`, empty];
  yield { work: `\`pulumi preview\`, ${work}`, unit: 's', ours, beside, target: { atMost } };
  yield {
    work: "The same beside empty ones with a policy's outputs",
    unit: 's',
    ours,
    beside: ['those', floor],
  };
  yield { work: 'The same through the plugin', unit: 's', ours: plugin, beside };
  yield { work: 'The same with the policy pack', unit: 's', ours: withPack, beside: ['without', ours] };
}

export async function* previews(): AsyncGenerator<Row> {
  yield* compare('200 policies', policies(200), 200, 200, 1.2);
  yield* compare('a fleet of 1,000', FLEET, 1000, 1, 1.5);
}
