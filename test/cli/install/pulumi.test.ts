import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../../package.json';
import { CLI, run, scratchDirectory } from '../../support/process';

/** Installs as a user whose account the system describes with `userInfo`, so that no real home is written. */
async function install(userInfo, env) {
  const preload = path.join(scratchDirectory(), 'account.cjs');
  writeFileSync(preload, `require('node:os').userInfo = () => { ${userInfo} };`);
  const args = ['--require', preload, CLI, 'install', 'pulumi', '--format', 'json'];
  const { stdout } = await run(process.execPath, args, { env: { PULUMI_HOME: undefined, ...env } });
  return JSON.parse(stdout);
}

const pluginIn = (home) => `${home}/.pulumi/plugins/resource-hostward-v${version}`;

test("goes into the account's home as Pulumi looks there, whatever HOME says, with its licences", async () => {
  const [account, HOME] = [scratchDirectory(), scratchDirectory()];
  const installed = await install(`return { homedir: ${JSON.stringify(account)} };`, { HOME });
  expect(installed).toEqual({ name: 'hostward', version, directory: pluginIn(account), steps: [] });
  expect(readdirSync(installed.directory)).toEqual(
    expect.arrayContaining(['pulumi-resource-hostward', 'THIRD-PARTY-LICENSES.txt']),
  );
});

test('goes into HOME for a user with no account, as in many containers', async () => {
  const HOME = scratchDirectory();
  expect(await install('throw new Error();', { HOME })).toMatchObject({ directory: pluginIn(HOME) });
});
