import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findEngine } from '../../scripts/engines/engines';
import { startCloud } from '../../sdk/testing';
import { describeWith } from './engines';
import { hostward, ROOT, run, scratchDirectory } from './process';

export const REQUIRE_HOSTWARD = `terraform {
  required_providers {
    hostward = { source = "terraform.local/hostward/hostward" }
  }
}
`;

/** The same tests on both engines. `tests` is given the engine's name. */
export function describeEngines(title, tests, alsoNeeded = []) {
  for (const engine of ['terraform', 'tofu'])
    describeWith([engine, ...alsoNeeded], `${title}, on ${engine}`, () => tests(engine));
}

// Each engine looks for "hashicorp/google" under its own registry's name, and follows only the last link.
function linkGoogleProvider(mirror) {
  const plugins = findEngine('google-provider-mirror');
  if (!plugins) return;
  const platforms = readdirSync(plugins, { recursive: true }).filter((file) => file.split('/').length === 5);
  for (const platform of platforms) {
    for (const host of ['registry.terraform.io', 'registry.opentofu.org']) {
      const link = path.join(mirror, platform.replace(/^[^/]+/, host));
      mkdirSync(path.dirname(link), { recursive: true });
      symlinkSync(path.join(plugins, platform), link);
    }
  }
}

async function installProviders() {
  const mirror = scratchDirectory();
  const installed = await hostward(['install', 'terraform', '--dir', mirror]);
  if (installed.code !== 0) throw new Error(installed.output);
  linkGoogleProvider(mirror);
  const configuration = path.join(scratchDirectory(), 'mirror.tfrc');
  writeFileSync(configuration, `provider_installation {\n  filesystem_mirror { path = "${mirror}" }\n}\n`);
  return configuration;
}

let cliConfiguration;

/** A working directory of one engine, which finds the built plugin and no registry. */
export class Workspace {
  #initialised = false;

  /** `simulator` reaches the plugin as `HOSTWARD_SIMULATOR`. */
  constructor(
    engine,
    { directory = scratchDirectory(), simulator = path.join(directory, '.hostward'), env = {} } = {},
  ) {
    Object.assign(this, { binary: findEngine(engine), directory, simulator, env });
  }

  path = (file) => path.join(this.directory, file);
  read = (file) => readFileSync(this.path(file), 'utf8');

  /** Makes `body` the whole configuration. Its first line is line 1 of main.tf. */
  configure(body) {
    writeFileSync(this.path('versions.tf'), REQUIRE_HOSTWARD);
    writeFileSync(this.path('main.tf'), body.replace(/^\n/, ''));
    return this;
  }

  /** Changes main.tf, which must hold `before`. */
  edit(before, after) {
    expect(this.read('main.tf')).toContain(before);
    writeFileSync(this.path('main.tf'), this.read('main.tf').replace(before, after));
  }

  /** What a process needs to run the engine here, once the directory is initialised. */
  async spawnOptions() {
    cliConfiguration ??= installProviders();
    const env = {
      TF_CLI_CONFIG_FILE: await cliConfiguration,
      HOSTWARD_SIMULATOR: this.simulator,
      ...this.env,
    };
    const options = {
      cwd: this.directory,
      env: { ...process.env, HOME: this.directory, TF_INPUT: '0', ...env },
    };
    if (!this.#initialised) {
      const init = await run(this.binary, ['init', '-no-color'], options);
      if (init.code !== 0) throw new Error(init.output);
      this.#initialised = true;
    }
    return options;
  }

  async run(command, ...args) {
    return run(this.binary, [command, '-no-color', ...args], await this.spawnOptions());
  }

  /**
   * Runs a command that streams events. `changes` holds each planned action by address, and a diagnostic's
   * `text` is its summary and its detail.
   */
  async events(command, ...args) {
    const { code, stdout, stderr } = await this.run(command, '-json', ...args);
    if (stdout === '') throw new Error(stderr);
    const events = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const ofType = (type) => events.filter((event) => event.type === type);
    return {
      code,
      changes: Object.fromEntries(
        ofType('planned_change').map(({ change }) => [change.resource.addr, change.action]),
      ),
      ...bySeverity(ofType('diagnostic').map(({ diagnostic }) => diagnostic)),
    };
  }

  async validate() {
    return bySeverity(JSON.parse((await this.run('validate', '-json')).stdout).diagnostics);
  }

  plan = (...args) => this.events('plan', ...args);

  /** Throws unless it succeeds. */
  async apply(...args) {
    const result = await this.events('apply', '-auto-approve', ...args);
    if (result.code !== 0) throw new Error(result.errors.map(({ text }) => text).join('\n'));
    return result;
  }

  destroy = () => this.apply('-destroy');

  async expectEmptyPlan(...args) {
    const { code, changes, errors } = await this.plan('-detailed-exitcode', ...args);
    expect({ changes, errors, code }).toEqual({ changes: {}, errors: [], code: 0 });
  }

  outputs() {
    const { outputs } = JSON.parse(this.read('terraform.tfstate'));
    return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
  }
}

function bySeverity(diagnostics) {
  const of = (wanted) =>
    diagnostics
      .filter(({ severity }) => severity === wanted)
      .map(({ summary, detail, range, address }) => ({
        text: `${summary} ${detail}`.trim(),
        line: range?.start.line,
        address,
      }));
  return { errors: of('error'), warnings: of('warning') };
}

/** A workspace that holds a copy of one of the examples. */
export function exampleWorkspace(engine, name, options = {}) {
  const workspace = new Workspace(engine, options);
  const example = path.join(ROOT, 'examples', name);
  for (const file of readdirSync(example).filter((each) => each.endsWith('.tf')))
    copyFileSync(path.join(example, file), workspace.path(file));
  return workspace;
}

const clouds = [];
afterAll(() => Promise.all(clouds.splice(0).map((cloud) => cloud.close())));

/** A simulator that is closed after the test file. It is served, unless `options` name a directory. */
export async function testCloud(options = { serve: true }) {
  const cloud = await startCloud(options);
  clouds.push(cloud);
  return cloud;
}
