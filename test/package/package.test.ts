import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import manifest from '../../package.json';
import { findEngine } from '../../scripts/engines/engines';
import { startCloud } from '../../sdk/testing';
import { describeWith } from '../support/engines';
import { ROOT, run } from '../support/process';
import { initStack, pulumi } from '../support/pulumi';
import { packTarball, Project, publishToGit, succeed, tool } from './projects';

const LATER_RELEASE = '99.0.0';
const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((entry) => !entry.endsWith('.json'))
  .map((entry) => path.join('hostward', entry));
const PEERS = ['@pulumi/pulumi', 'cdktf', 'constructs'];

/** That of `pulumi new typescript`, which resolves modules the old way and checks libraries. */
const TEMPLATE_TSCONFIG = {
  compilerOptions: { strict: true, target: 'es2020', module: 'commonjs', moduleResolution: 'node' },
  files: ['index.ts'],
};

const example = (file) => readFileSync(path.join(ROOT, 'examples', file), 'utf8');
const asTested = (name) => `${name}@${manifest.devDependencies[name]}`;

let tarball;
beforeAll(async () => {
  tarball = await packTarball();
});

describe('the tarball', () => {
  test('holds the build, its schema and the licences, and no source, test or fixture', async () => {
    const files = (await succeed('tar', ['-tzf', tarball])).trim().replaceAll('package/', '').split('\n');
    expect(files.filter((file) => !file.startsWith('dist/')).sort()).toEqual(
      ['CHANGELOG.md', 'LICENSE', 'README.md', 'package.json', 'schema.json'].sort(),
    );
    expect(files.filter((file) => /\btest\/|\.test\.|fixture|(?<!\.d)\.ts$/.test(file))).toEqual([]);

    const licences = await succeed('tar', ['-xOzf', tarball, 'package/dist/THIRD-PARTY-LICENSES.txt']);
    for (const name of ['commander', 'protobufjs', 'lmdb', 'google-auth-library', 'yaml'])
      expect(licences).toMatch(new RegExp(`^== ${name} .* ==\n\n[^=]*copyright`, 'im'));
  });

  test('satisfies publint and Are The Types Wrong', async () => {
    expect(await succeed(tool('publint'), ['--strict', '--level', 'warning', tarball])).toContain('All good');
    expect(await succeed(tool('attw'), [tarball])).toContain('No problems found');
  });
});

describeWith(['pulumi', 'terraform'], 'the package', () => {
  const projects = {};

  // A git URL is built where it is installed, which takes all of the development tools.
  beforeAll(async () => {
    const gitUrl = await publishToGit(LATER_RELEASE);
    const install = ([name, project]) => project.install(name.endsWith('tarball') ? tarball : gitUrl);
    await Promise.all(Object.entries(projects).map(install));
  }, 900_000);

  async function succeedInPulumi(directory, args) {
    const { code, output } = await pulumi(directory, [...args, '--stack', 'dev', '--yes', '--skip-preview']);
    if (code !== 0) throw new Error(output);
    return output;
  }

  describe.each([
    ['npm', 'the tarball'],
    ['pnpm', 'the tarball'],
    ['npm', 'a git URL'],
    ['pnpm', 'a git URL'],
  ])('installed by %s from %s', (manager, source) => {
    const fromTarball = source === 'the tarball';
    const project = (projects[`${manager} ${source}`] = new Project(manager));

    async function plan(folder) {
      // An engine that missed the mirror would ask the network: the proxy keeps it on this machine.
      const env = {
        HOME: project.directory,
        HTTPS_PROXY: 'http://127.0.0.1:1',
        TF_CLI_CONFIG_FILE: undefined,
      };
      const terraform = (...args) => project.run(findEngine('terraform'), args, { folder, env });
      await project.run('hostward', ['install', 'terraform'], { env });
      await terraform('init');
      await terraform('plan', '-out=plan');
      return terraform('show', '-json', 'plan');
    }

    const created = (json) => JSON.parse(json).resource_changes.map(({ type }) => type);

    test('compiles nothing, and brings neither Pulumi nor CDKTF', async () => {
      const files = readdirSync(project.path('node_modules'), { recursive: true });
      expect(
        files.filter((file) => /config\.gypi$|(^|node_modules\/)(@pulumi|cdkt[fn]|constructs)$/.test(file)),
      ).toEqual([]);
      const version = fromTarball ? manifest.version : LATER_RELEASE;
      expect(await project.run('hostward', ['--version'])).toBe(`${version}\n`);
    });

    test('serves a Terraform plan, which hostward check then judges', async () => {
      project.write('terraform/main.tf', example('terraform-gce/main.tf'));
      const planned = await plan('terraform');
      expect(created(planned)).toContain('hostward_gce_maintenance_policy');
      expect(await project.run('hostward', ['check', '-'], { input: planned })).toContain('0 errors');
      const broken = planned.replaceAll('"2m"', '"100s"');
      await expect(project.run('hostward', ['check', '-'], { input: broken })).rejects.toThrow(
        /ended with 1:[^]*gce\/host-error-timeout/,
      );
    });

    describe('beside Pulumi and CDKTF', () => {
      // How a package manager ties peers to the package does not depend on where that came from.
      const companions = [...PEERS, 'typescript', '@types/node'];
      beforeAll(
        () => (fromTarball ? project.add(...companions.map(asTested)) : project.link(...companions)),
        900_000,
      );

      test('runs a CDKTF app, as an ES module', async () => {
        project.write('app.mjs', example('cdktf/main.ts'));
        await project.run('node', ['app.mjs']);
        expect(created(await plan('cdktf.out/stacks/maintenance'))).toContain('hostward_yandex_fleet_policy');
      });

      test("runs a stack in Pulumi's TypeScript template", async () => {
        project.write('stack/tsconfig.json', TEMPLATE_TSCONFIG);
        for (const file of ['Pulumi.yaml', 'index.ts'])
          project.write(`stack/${file}`, example(`pulumi-gce/${file}`));
        await initStack(project.path('stack'));
        expect(await succeedInPulumi(project.path('stack'), ['up'])).toContain('9 created');
      });
    });
  });

  test('gives every entry point to import and to require, with types that need nothing of ours', async () => {
    const project = projects['pnpm the tarball'];
    await project.add(...['@pulumi/policy', 'cdktn'].map(asTested));
    project.write(
      'load.mjs',
      `import assert from 'node:assert';
      import { createRequire } from 'node:module';
      const required = Object.keys(createRequire(import.meta.url)(process.argv[2]));
      const imported = await import(process.argv[2]);
      assert.notDeepEqual(required, []);
      assert.deepEqual(required.filter((name) => !(name in imported)), []);`,
    );
    for (const entry of ENTRY_POINTS) await project.run('node', ['load.mjs', entry]);

    project.write('types/tsconfig.json', TEMPLATE_TSCONFIG);
    project.write(
      'types/index.ts',
      ENTRY_POINTS.map((entry, index) => `export * as _${index} from '${entry}';`).join('\n'),
    );
    const tsc = project.path('node_modules/.bin/tsc');
    const { output } = await run(tsc, ['--noEmit', '--listFiles', '--project', project.path('types')]);
    expect(output).toContain('hostward/dist/types/sdk/testing/index.d.ts');
    // The types of @pulumi/policy do not compile by themselves.
    const errors = output.split('\n').filter((line) => line.includes('error TS'));
    expect(errors.filter((line) => !/@pulumi\/policy\/index\.d\.ts/.test(line))).toEqual([]);
  });

  test('refreshes and destroys a stack that an earlier release made, at a path that is gone', async () => {
    const [earlier, later] = [projects['npm the tarball'], projects['pnpm a git URL']];
    const stack = later.path('moved');
    cpSync(earlier.path('stack'), stack, { recursive: true });
    rmSync(earlier.directory, { recursive: true });

    const cloud = await startCloud({ directory: path.join(stack, '.hostward') });
    await cloud.change('trainer', { automaticRestart: false });
    expect(await succeedInPulumi(stack, ['refresh'])).toMatch(/Policy trainer +updated[^]*1 updated/);
    expect(await succeedInPulumi(stack, ['destroy'])).toContain('9 deleted');
    await expect(cloud.read('trainer')).rejects.toThrow();
    await cloud.close();
  });
});
