// It needs tslib and does not say so, which is why package.json does.
import '@microsoft/jest-sarif';
import { truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { change, plan } from '../../check/support';
import { hostward, scratchDirectory } from '../../support/process';

const GPU = change('google_compute_instance.gpu["é"]', { machine_type: 'g2-standard-4' });
const NEW_SERIES = change('google_compute_instance.new', { machine_type: 'q9-standard-4' });
const LATE = change('google_compute_instance.late', {}, { after_unknown: { machine_type: true } });
const TEXT = JSON.stringify(plan([GPU, NEW_SERIES, LATE]), null, 2);

function saved(content, name = 'plan.json') {
  const file = path.join(scratchDirectory(), name);
  writeFileSync(file, content);
  return file;
}
const piped = (changes, ...flags) =>
  hostward(['check', '-', ...flags], { input: JSON.stringify(plan(changes)) });

test('prints findings by resource, then what was not judged, then a count', async () => {
  const { code, stdout } = await hostward(['check', saved(TEXT)]);
  expect(code).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
   "google_compute_instance.gpu["é"]
     error    on_host_maintenance: g2-standard-4 has a GPU and cannot live-migrate. Left out, this is "MIGRATE". Set it to "TERMINATE". (gce/cannot-migrate)

   google_compute_instance.new
     warning  machine_type: q9-standard-4 is not in hostward's catalog, so it is judged as a machine that may migrate or terminate. Check its spelling, and its maintenance behaviour in Google's documentation. (gce/unknown-machine-type)

   Not fully judged:
     google_compute_instance.late: Not known until apply, or encrypted: machine_type. Write it out where you can. (check/not-judged)

   Judged 2 of 3 VMs and templates: 1 error, 1 warning.
   "
  `);
});

test('a file as people save it gives the same result', async () => {
  const utf16 = () => Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}\r\n`, 'utf16le');
  const files = [TEXT, `\uFEFF${TEXT}`, utf16(), utf16().swap16()].map((content) =>
    hostward(['check', saved(content), '--format', 'json']),
  );
  const [plain, ...others] = await Promise.all([
    ...files,
    hostward(['check', '-', '--format', 'json'], { input: utf16() }),
  ]);
  expect(JSON.parse(plain.stdout).findings[0]).toEqual({
    rule: 'gce/cannot-migrate',
    severity: 'error',
    address: GPU.address,
    attribute: 'on_host_maintenance',
    message: expect.stringContaining('g2-standard-4'),
    fix: 'Set it to "TERMINATE".',
  });
  for (const result of others) expect(result).toEqual(plain);
});

test.each([
  ['a warning', NEW_SERIES, 'gce/unknown-machine-type'],
  ['a VM that is not fully judged', LATE, 'check/not-judged'],
])('%s fails only --strict, and not if it is waived', async (_, resource, rule) => {
  const waivers = saved(`${resource.address}:\n  ${rule}: Known.\n`, 'waivers.yaml');
  const results = await Promise.all(
    [[], ['--strict'], ['--strict', '--waivers', waivers]].map((flags) => piped([resource], ...flags)),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 1, 0]);
  expect(results[2].stdout).toContain('Waived: "Known."');
});

test('SARIF passes the published schema', async () => {
  const waivers = saved(
    JSON.stringify({ [NEW_SERIES.address]: { 'gce/unknown-machine-type': 'Known.' } }),
    'waivers.json',
  );
  const file = saved(TEXT, 'my plan.json');
  const { stdout } = await hostward(['check', file, '--format', 'sarif', '--waivers', waivers], {
    cwd: path.dirname(file),
  });
  const log = JSON.parse(stdout);
  expect(log).toBeValidSarifLog();
  expect({ ...log, runs: [{ ...log.runs[0], tool: {} }] }).not.toBeValidSarifLog();
  expect(log.runs[0].results).toMatchObject([
    {
      ruleId: 'gce/cannot-migrate',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20plan.json' } } }],
    },
    { level: 'warning', suppressions: [{ justification: 'Known.' }] },
    { level: 'note' },
  ]);
});

test.each([
  ['an empty file', '', 'It is empty'],
  ['a cut-off file', '{"variables":{"token":{"value":"hunter2', 'cut off'],
  ['a text plan', 'hunter2 will be created', 'not JSON'],
  ['foreign JSON', '{"name":"hunter2","steps":[{"run":"make"}]}', 'not a plan'],
  ['provider schemas', '{"format_version":"1.0","provider_schemas":{}}', 'not a plan'],
  [
    'a raw state',
    '{\n  "version": 4,\n  "terraform_version": "1.9.0",\n  "resources": []\n}',
    'own state file',
  ],
])('%s gets exit 2 and the right command, and is not quoted', async (_, content, problem) => {
  const { code, stdout, stderr } = await hostward(['check', saved(content)]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toContain(problem);
  expect(stderr).toContain('terraform show -json');
  expect(stderr).not.toContain('hunter2');
});

test('a file that is missing or too large, and bad waivers, get exit 2', async () => {
  const huge = saved('');
  truncateSync(huge, 500 * 2 ** 20 + 1);
  const results = await Promise.all([
    hostward(['check', `${huge}.missing`]),
    hostward(['check', huge]),
    hostward(['check', huge, '--waivers', '-'], { input: ' '.repeat(2 ** 20 + 1) }),
    piped([], '--waivers', saved('a: [', 'waivers.yaml')),
  ]);
  expect(results).toMatchObject(
    ['no such file', 'limit of 500 MiB', 'limit of 1 MiB', 'waivers.yaml: It is not YAML'].map((text) => ({
      code: 2,
      stderr: expect.stringContaining(text),
    })),
  );
});

test('an address cannot steer the terminal', async () => {
  const { stdout } = await piped([{ ...GPU, address: 'vm\u001b[2J\nforged' }]);
  expect(stdout.split('\n')[0]).toBe('vm\\x1b[2J\\x0aforged');
});
