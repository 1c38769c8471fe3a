import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../../package.json';
import { findEngine } from '../../../scripts/engines/engines';
import { hostward, run, scratchDirectory } from '../../support/process';
import { describeEngines, REQUIRE_HOSTWARD } from '../../support/terraform';

/** A user with a home and a project of their own. */
function newUser() {
  const [home, project] = [scratchDirectory(), scratchDirectory()];
  // An engine that missed the mirror would ask the network: the proxy keeps it on this machine.
  const env = {
    HTTPS_PROXY: 'http://127.0.0.1:1',
    HOME: home,
    TF_CLI_CONFIG_FILE: undefined,
    XDG_CONFIG_HOME: undefined,
    XDG_DATA_HOME: undefined,
  };
  const options = { cwd: project, env };
  writeFileSync(
    path.join(project, 'main.tf'),
    `${REQUIRE_HOSTWARD}
    provider "hostward" { simulator = ".hostward" }
    resource "hostward_yandex_simulated_instance" "db" {
      folder_id   = "demo"
      name        = "db"
      platform_id = "standard-v3"
    }`,
  );
  return {
    home,
    project,
    options,
    async install(...args) {
      const { stdout } = await hostward(['install', 'terraform', '--format', 'json', ...args], options);
      return JSON.parse(stdout);
    },
    async expectToRun(engine, ...args) {
      const { code, output } = await run(findEngine(engine), [...args, '-no-color'], options);
      expect({ code, output }).toMatchObject({ code: 0 });
    },
  };
}

const OWN_INSTALLATION = `provider_installation {
  filesystem_mirror {
    path = "/opt/providers"
  }
}
`;

describeEngines('an installed provider', (engine) => {
  test('is found with no configuration, and runs the simulator from a home of ES modules', async () => {
    const user = newUser();
    writeFileSync(path.join(user.home, 'package.json'), '{ "type": "module" }');
    expect(await user.install()).toMatchObject({ mirror: `${user.home}/.terraform.d/plugins`, steps: [] });
    expect(readdirSync(user.home).sort()).toEqual(['.terraform.d', 'package.json']);
    await user.expectToRun(engine, 'init');
    await user.expectToRun(engine, 'apply', '-auto-approve');
  });

  test("is found in the project's own mirror, under a lock file that another install wrote", async () => {
    const [author, colleague] = [newUser(), newUser()];
    await author.install();
    await author.expectToRun(engine, 'init');
    const lock = '.terraform.lock.hcl';
    writeFileSync(path.join(colleague.project, lock), readFileSync(path.join(author.project, lock)));
    expect(await colleague.install('--dir', 'terraform.d/plugins')).toMatchObject({ steps: [] });
    await colleague.expectToRun(engine, 'init', '-lockfile=readonly');
  });

  test('is found in any directory, with the configuration that the command prints', async () => {
    const user = newUser();
    const { steps } = await user.install('--dir', 'a "mirror" of ours');
    writeFileSync(path.join(user.home, '.terraformrc'), /^provider_installation.*/ms.exec(steps[0])[0]);
    await user.expectToRun(engine, 'init');
    await user.expectToRun(engine, 'validate');
    expect(await user.install('--dir', 'a "mirror" of ours')).toMatchObject({ steps: [] });
  });
});

test.each(['.terraformrc', '.tofurc', '.config/opentofu/tofurc', '.terraform.d/company.tfrc'])(
  'a ~/%s that says how providers are installed is left as it is, and the lines to add are printed',
  async (name) => {
    const user = newUser();
    const file = path.join(user.home, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, OWN_INSTALLATION);
    const { stdout } = await hostward(['install', 'terraform'], user.options);
    expect(stdout).toContain(`${file} says how providers are installed`);
    expect(stdout).toContain(`path    = "${user.home}/.terraform.d/plugins"`);
    expect(readFileSync(file, 'utf8')).toBe(OWN_INSTALLATION);
  },
);

test('a configuration that is commented out asks for nothing', async () => {
  const user = newUser();
  writeFileSync(path.join(user.home, '.terraformrc'), OWN_INSTALLATION.replace(/^/gm, '# '));
  expect(await user.install()).toMatchObject({ steps: [] });
});

test('installing again replaces the plugin, and leaves other providers alone', async () => {
  const user = newUser();
  const { directory, mirror } = await user.install();
  writeFileSync(path.join(directory, 'stale.js'), '');
  mkdirSync(path.join(mirror, 'example.com/acme/other'), { recursive: true });
  await user.install();
  expect(readdirSync(directory).sort()).toEqual([
    'THIRD-PARTY-LICENSES.txt',
    'node_modules',
    'package.json',
    'plugin.js',
    `terraform-provider-hostward_v${version}`,
  ]);
  expect(readdirSync(path.dirname(directory))).toEqual([path.basename(directory)]);
  expect(readdirSync(mirror).sort()).toEqual(['example.com', 'terraform.local']);
});

test("the plugin carries Google's credential library", async () => {
  const { directory } = await newUser().install();
  const script = 'console.log(typeof require("google-auth-library").GoogleAuth)';
  expect(await run(process.execPath, ['--eval', script], { cwd: directory })).toMatchObject({
    output: 'function\n',
  });
});

test('a directory that cannot be made is named', async () => {
  const { code, stderr } = await hostward(['install', 'terraform', '--dir', 'main.tf'], newUser().options);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: Could not install the plugin in .*main\.tf.*: ENOTDIR/);
});

test('the plugin, started by hand, says what it is', async () => {
  const { directory } = await newUser().install();
  const { code, stderr } = await run(path.join(directory, `terraform-provider-hostward_v${version}`), []);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('This is a plugin') });
});
