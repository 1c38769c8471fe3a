import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../../package.json';
import schema from '../../../schema.json';
import { snakeCase } from '../../../provider/policy/text';
import { findEngine } from '../../../scripts/engines/engines';
import { snippets } from '../../support/docs';
import { describeWith } from '../../support/engines';
import { CLI, ROOT, run, scratchDirectory } from '../../support/process';
import { pulumi } from '../../support/pulumi';
import { PluginStack } from '../../support/pulumi-plugin';

const MEMBERS = Object.keys({ ...schema.resources, ...schema.functions }).map((token) => token.split(':'));

describeWith(['pulumi', 'pulumi-language-python'], "the page's commands", () => {
  test('install the plugin and generate a Python SDK, which takes the arguments that the page gives', async () => {
    const [home, project] = [scratchDirectory(), scratchDirectory()];
    mkdirSync(path.join(home, 'bin'));
    symlinkSync(CLI, path.join(home, 'bin/hostward'));
    const engines = ['pulumi', 'pulumi-language-python'].map((name) => path.dirname(findEngine(name)));
    const env = {
      PULUMI_HOME: home,
      PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: 'true',
      PATH: [path.join(home, 'bin'), ...engines, process.env.PATH].join(path.delimiter),
    };
    const shell = (script) => run('sh', ['-ec', script], { cwd: project, env });
    expect(await shell(snippets('pulumi-plugin.md', 'sh')[0])).toMatchObject({ code: 0 });

    const [program] = snippets('pulumi-plugin.md', 'python');
    writeFileSync(path.join(project, '__main__.py'), program);
    expect(await shell('python3 -m compileall -q .')).toMatchObject({ code: 0, output: '' });

    const read = (file) => readFileSync(path.join(project, 'sdk/python/pulumi_hostward', file), 'utf8');
    expect(JSON.parse(read('pulumi-plugin.json'))).toMatchObject({ name: 'hostward', version });
    for (const [, cloud, name] of MEMBERS)
      expect(read(`${cloud}/${snakeCase(name).replace(/^_/, '')}.py`)).toContain(`hostward:${cloud}:${name}`);
    const keywords = program.match(/(?<=^ +)\w+(?==)/gm);
    expect(keywords).toHaveLength(3);
    for (const keyword of keywords)
      expect(read('gce/maintenance_policy.py')).toContain(`def ${keyword}(self)`);
  });
});

test("the page's Go module is the one that the SDK's own imports name", () => {
  const commands = snippets('pulumi-plugin.md', 'sh')[1];
  const [, module] = /cd sdk && go mod init ([^)]+)/.exec(commands);
  expect(schema.language.go.importBasePath).toBe(`${module}/go/hostward`);
  expect(commands).toContain(`-replace ${module}=./sdk`);
});

// These generators are in the language hosts of Pulumi's own releases. conda-forge has neither.
const engine = findEngine('pulumi');
const isRelease = engine && existsSync(path.join(realpathSync(engine), '../pulumi-language-go'));

(isRelease ? describe : describe.skip)("the SDKs that need Pulumi's own release", () => {
  async function generate(language) {
    const stack = await new PluginStack('.hostward').init();
    const args = ['package', 'gen-sdk', path.join(ROOT, 'schema.json'), '--language', language];
    expect(await pulumi(stack.directory, args)).toMatchObject({ code: 0 });
    return stack;
  }

  test('Go has every resource and function', async () => {
    const stack = await generate('go');
    for (const [, cloud, name] of MEMBERS) {
      const file = `sdk/go/hostward/${cloud}/${name[0].toLowerCase()}${name.slice(1)}.go`;
      expect(readFileSync(stack.path(file), 'utf8')).toContain(`hostward:${cloud}:${name}`);
    }
  });

  test('Node.js compiles, and runs a stack', async () => {
    const stack = await generate('nodejs');
    // Only tsc will do: the SDK redefines its own `exports`, which esbuild's output does not allow for.
    const types = ['--typeRoots', path.join(ROOT, 'node_modules/@types'), '--types', 'node'];
    const tsc = [require.resolve('typescript/bin/tsc'), '--outDir', '.', '--skipLibCheck', ...types];
    const compiled = await run(process.execPath, tsc, { cwd: stack.path('sdk/nodejs') });
    expect(compiled).toMatchObject({ code: 0, output: '' });

    stack.write(`const { gce } = require('./sdk/nodejs');
      const vm = new gce.SimulatedInstance('vm', {
        project: 'demo', zone: 'us-central1-a', name: 'web', machineType: 'e2-medium',
      });
      new gce.MaintenancePolicy('policy', { instance: vm.id, machine: vm.machine, hostErrorTimeout: 120 });`);
    expect(await stack.apply()).toMatchObject({ ok: true, changes: { vm: 'create', policy: 'create' } });
    expect(stack.state().policy.effective.hostErrorTimeout).toBe('2m');
  });
});
