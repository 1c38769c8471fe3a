import { parseYaml } from '../../provider/cli/parse-yaml';

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const nested = (depth) => `${'['.repeat(depth)}x${']'.repeat(depth)}`;
const chain = (count, link) =>
  `a0: &a0 {}\n${lines(count, (n) => `a${n + 1}: &a${n + 1} ${link(`*a${n}`)}`)}`;

test('scalars stay as they were typed, and aliases and merges are written out', () => {
  expect(parseYaml('a: &a { n: 1.10, no: no, none: }\nb: *a\nc: { <<: *a, n: 007 }', 1)).toEqual({
    a: { n: '1.10', no: 'no', none: null },
    b: { n: '1.10', no: 'no', none: null },
    c: { n: '007', no: 'no', none: null },
  });
  expect(parseYaml('# nothing', 1)).toBeNull();
});

test('takes any number of keys and aliases within the size, and 32 levels', () => {
  const parsed = parseYaml(`a: &a { rule: why }\n${lines(20_000, (n) => `k${n}: *a`)}`, 1);
  expect(parsed).toHaveProperty('k19999.rule', 'why');
  expect(JSON.stringify(parseYaml(nested(32), 1))).toBe(nested(32).replace('x', '"x"'));
});

test.each([
  ['a tab', 'a:\n\tb: c', /not YAML or JSON.*at line 2\.$/],
  ['a key twice', 'a: 1\nb: 2\n"a": 3', 'The key "a" is given twice, at line 3.'],
  ['a list as a key', '? [a]\n: b', 'A key is not text'],
  ['two documents', 'a: 1\n---\nb: 2', 'It holds a second document, at line 2.'],
  ['a merge of text', 'a: { <<: b }', 'Merge sources must be maps'],
  ['an alias to itself', 'a: &a { b: *a }', 'No anchor "a" ends before its alias'],
  ['aliases that multiply', chain(30, (alias) => `[${alias}, ${alias}]`), 'larger than 1 MiB'],
  ['merges that multiply', chain(14, (alias) => `{ <<: [${Array(9).fill(alias)}] }`), 'larger than 1 MiB'],
  ['aliases to long text', `a: &a ${'x'.repeat(1e5)}\n${lines(11, (n) => `k${n}: *a`)}`, 'larger than 1 MiB'],
  ['33 levels', nested(33), 'nests more than 32 deep'],
  ['100,000 levels', nested(1e5), 'nests more than 32 deep'],
  ['levels by way of aliases', chain(40, (alias) => `[${alias}]`), 'nests more than 32 deep'],
])('refuses %s', (_title, text, message) => {
  expect(() => parseYaml(text, 1)).toThrow(message);
});
