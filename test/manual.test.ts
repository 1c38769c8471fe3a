import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { snippets } from './support/docs';
import { hostward, ROOT, scratchDirectory } from './support/process';

const DOCS = readdirSync(path.join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (file) => readFileSync(path.resolve(ROOT, file), 'utf8').replace(/^```[^]*?^```/gm, '');

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\(([^)]+)\)/g)]
    .map(([, link]) => link)
    .filter((link) => !/^https?:/.test(link));

/** As GitHub makes them. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(['README.md', 'CHANGELOG.md', ...DOCS])('the links of %s resolve', (page) => {
  const broken = linksOf(page).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = path.join(ROOT, path.dirname(page), file || path.basename(page));
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(DOCS));
});

test("the README's commands are those that the pages' tests run", () => {
  expect(snippets('../README.md', 'sh').slice(1)).toEqual(
    ['check.md', 'rehearse.md'].map((page) => snippets(page, 'sh')[0]),
  );
});

test('the command of terraform.md installs the plugin where the page says', async () => {
  const HOME = scratchDirectory();
  const [, ...args] = snippets('terraform.md', 'sh')[0].trim().split(' ');
  expect(await hostward(args, { env: { HOME } })).toMatchObject({ code: 0 });
  expect(readdirSync(path.join(HOME, '.terraform.d/plugins'))).toEqual(['terraform.local']);
});
