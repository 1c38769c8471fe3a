/** What holds for every command, found by walking the help. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { version } from '../../package.json';
import { startCloud } from '../../sdk/testing';
import { describeWithPrograms } from '../support/engines';
import { CLI, hostward, run, scratchDirectory } from '../support/process';

const ESCAPE = '\x1b';

async function helpPages(words = []) {
  const { code, stdout } = await hostward([...words, '--help']);
  expect(code).toBe(0);
  const lists = stdout.split('\n\n').filter((part) => !/^(Usage|Arguments|Options|Examples):/.test(part));
  const commands = stdout.split('\n')[0].includes('[command]')
    ? lists.join('\n').match(/(?<=^ {2})[a-z-]+/gm)
    : [];
  const below = commands.filter((name) => name !== 'help').map((name) => helpPages([...words, name]));
  return [[['hostward', ...words].join(' '), stdout], ...(await Promise.all(below)).flat()];
}

test('the help of every command ends in an example of it, with no colour', async () => {
  const pages = await helpPages();
  expect(pages.map(([command]) => command)).toEqual(
    expect.arrayContaining(['hostward check', 'hostward sim advance', 'hostward install pulumi']),
  );
  const lacking = pages.filter(([command, page]) => !page.split('\nExamples:\n')[1]?.includes(command));
  expect(lacking.map(([command]) => command)).toEqual([]);
  expect(pages.join()).not.toContain(ESCAPE);
});

test('--version prints the version of the package', async () => {
  expect(await hostward(['--version'])).toMatchObject({ code: 0, output: `${version}\n` });
});

test.each([
  ['chekc', 'check'],
  ['sim advnce', 'advance'],
  ['install plumi', 'pulumi'],
  ['explain e2-medium --formt json', '--format'],
])('the mistyped "%s" gets a suggestion', async (typed, meant) => {
  expect(await hostward(typed.split(' '))).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(`Did you mean ${meant}?`),
  });
});

test.each(['terraform', 'pulumi'])('install %s refuses an empty --dir', async (engine) => {
  const cwd = scratchDirectory();
  expect(await hostward(['install', engine, '--dir', ''], { cwd })).toMatchObject({ code: 2 });
  expect(readdirSync(cwd)).toEqual([]);
});

test('an error holds nothing that a terminal would obey', async () => {
  expect((await hostward(['explain', '\x9b2J'])).stderr).toContain('"\\x9b2J" is not');
});

test('a closed stderr does not change the exit code', async () => {
  const child = spawn(process.execPath, [CLI, 'chekc'], { env: process.env });
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([2, null]);
});

test('output that cannot be written is an error', async () => {
  const readOnly = `"${process.execPath}" "${CLI}" explain e2-medium --format json 1<"${CLI}"`;
  expect(await run('sh', ['-c', readOnly])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^error: The output cannot be written: .*\n$/),
  });
});

describeWithPrograms(['script'], 'what a terminal would obey', () => {
  const env = { HOSTWARD_SIMULATOR: scratchDirectory(), NO_COLOR: undefined };
  const status = `"${process.execPath}" "${CLI}" status --project demo`;
  const inTerminal = (command, settings = {}) =>
    run(
      'script',
      process.platform === 'linux'
        ? ['-qec', command, '/dev/null']
        : ['-q', '/dev/null', 'sh', '-c', command],
      {
        env: { ...env, ...settings },
      },
    );

  beforeAll(async () => {
    const cloud = await startCloud({ directory: env.HOSTWARD_SIMULATOR });
    await cloud.addVms({ name: 'web', count: 2000, machineType: 'e2-medium' });
    await cloud.close();
  });

  test('is printed in a terminal, but neither under NO_COLOR nor in a pipe', async () => {
    expect((await inTerminal(status)).output).toContain(ESCAPE);
    for (const { output } of [
      await inTerminal(status, { NO_COLOR: '1' }),
      await run('sh', ['-c', status], { env }),
    ]) {
      expect(output).toContain('web-2000');
      expect(output).not.toContain(ESCAPE);
    }
  });

  test('a reader that leaves early causes no error', async () => {
    const { stdout, stderr } = await run('sh', ['-c', `${status} | head -n 1`], { env });
    expect({ lines: stdout.trim().split('\n').length, stderr }).toEqual({ lines: 1, stderr: '' });
  });
});
