import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findEngine } from '../../scripts/engines/engines';
import { ROOT, run, scratchDirectory } from './process';

const CHANGES = ['create', 'update', 'replace', 'delete'];

const DYNAMIC_PROGRAM = `const hostward = require('hostward/pulumi');
require(${JSON.stringify(path.join(__dirname, 'pulumi-program.cjs'))})((type, ...rest) => {
  const [cloud, name] = type.split('.');
  return new hostward[cloud][name](...rest);
});`;

/** Runs the real command line in a project, with its state in that directory. */
export function pulumi(directory, args, env = {}) {
  return run(findEngine('pulumi'), [...args, '--non-interactive', '--color', 'never'], {
    cwd: directory,
    env: {
      PULUMI_BACKEND_URL: `file://${directory}`,
      PULUMI_CONFIG_PASSPHRASE: '',
      PULUMI_HOME: path.join(directory, '.pulumi-home'),
      PULUMI_DEBUG_COMMANDS: 'true',
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
      ...env,
    },
  });
}

export async function initStack(directory) {
  const { code, output } = await pulumi(directory, ['stack', 'init', 'dev']);
  if (code !== 0) throw new Error(output);
}

/** Makes `hostward` and Pulumi's SDK resolve from a directory, as if they were installed there. */
export function linkPackages(directory, hostward = ROOT) {
  mkdirSync(path.join(directory, 'node_modules'), { recursive: true });
  symlinkSync(hostward, path.join(directory, 'node_modules/hostward'));
  symlinkSync(path.join(ROOT, 'node_modules/@pulumi'), path.join(directory, 'node_modules/@pulumi'));
}

const nameIn = (urn) => urn.split('::').at(-1);
const isOurs = (type) => type.includes('hostward:') && !type.startsWith('pulumi:providers');

/** A stack of the lifecycle suite, on the real engine. */
export class PulumiStack {
  directory = scratchDirectory();
  env = {};

  constructor(simulator) {
    this.simulator = simulator;
  }

  path = (file) => path.join(this.directory, file);

  async init({ source = DYNAMIC_PROGRAM, hostward = ROOT } = {}) {
    linkPackages(this.directory, hostward);
    writeFileSync(this.path('package.json'), '{}');
    writeFileSync(this.path('index.js'), source);
    this.configure();
    await initStack(this.directory);
    return this;
  }

  configure() {
    const config = this.simulator === undefined ? {} : { 'hostward:simulator': this.simulator };
    const project = { name: 'test', runtime: { name: 'nodejs', options: { typescript: false } }, config };
    writeFileSync(this.path('Pulumi.yaml'), JSON.stringify(project));
  }

  async run(args, program = {}) {
    this.configure();
    writeFileSync(this.path('program.json'), JSON.stringify(program));
    const log = this.path('events.jsonl');
    writeFileSync(log, '');
    const { code, stderr, output } = await pulumi(this.directory, [...args, '--event-log', log], this.env);
    const events = readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));

    const said = (severity) =>
      events
        .flatMap(({ diagnosticEvent: event }) => (event?.severity === severity ? [event.message] : []))
        .join('\n');
    const steps = events.flatMap(({ resourcePreEvent: event }) =>
      event && isOurs(event.metadata.type) && CHANGES.includes(event.metadata.op) ? [event.metadata] : [],
    );
    return {
      ok: code === 0,
      changes: Object.fromEntries(steps.map(({ urn, op }) => [nameIn(urn), op])),
      errors: said('error') + (code === 0 ? '' : stderr),
      warnings: said('warning'),
      output,
    };
  }

  plan = (program, { refresh = true } = {}) => this.run(['preview', `--refresh=${refresh}`], program);
  apply = (program) => this.run(['up', '--refresh', '--yes', '--skip-preview'], program);
  refresh = () => this.run(['refresh', '--yes', '--skip-preview']);
  destroy = () => this.run(['destroy', '--yes', '--skip-preview']);

  checkpoint() {
    const file = this.path('.pulumi/stacks/test/dev.json');
    return existsSync(file) ? readFileSync(file, 'utf8') : '{}';
  }

  state() {
    const { checkpoint } = JSON.parse(this.checkpoint());
    // `stack import` writes the key with a capital.
    const resources = (checkpoint?.latest ?? checkpoint?.Latest)?.resources ?? [];
    return Object.fromEntries(
      resources
        .filter(({ type }) => isOurs(type))
        .map(({ urn, id, outputs }) => [nameIn(urn), { ...outputs, id }]),
    );
  }
}
