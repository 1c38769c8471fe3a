import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import * as testing from '../../sdk/testing';
import { snippets } from '../support/docs';
import { CLI, ROOT, run, scratchDirectory } from '../support/process';
import { newCloud } from './support';

const read = (file) => readFileSync(path.join(ROOT, 'docs', file), 'utf8');

test("the page's commands run", async () => {
  const script = `hostward() { "$NODE" "$CLI" "$@"; }\n${snippets('simulator.md', 'sh').join('')}`;
  const env = { NODE: process.execPath, CLI, HOSTWARD_SIMULATOR: scratchDirectory() };
  const { code, stdout, stderr } = await run('sh', ['-ec', script], { cwd: ROOT, env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /Loaded 11 VMs.*\nTERMINATE_ON_HOST_MAINTENANCE.*trainer +restarted.*dropRate 0.05.*in force: none/s,
  );
});

test("the page's fleet loads", async () => {
  expect(await (await newCloud()).load(parse(snippets('simulator.md', 'yaml')[0]))).toHaveLength(4);
});

describe("the page's test", () => {
  new Function('require', 'test', 'expect', snippets('simulator.md', 'js')[0])(() => testing, test, expect);
});

test('each simulated behaviour names a test that exists', () => {
  const links = [...read('simulated-behaviour.md').matchAll(/\[([^\]]+)\]\((\.\.\/test\/[^)]+)\)/g)];
  expect(links.length).toBeGreaterThan(60);
  expect(links.filter(([, title, file]) => !read(file).includes(title)).map(([link]) => link)).toEqual([]);
});
