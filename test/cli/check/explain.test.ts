import { snippets } from '../../support/docs';
import { CLI, hostward, run } from '../../support/process';

async function explained(...args) {
  const { code, stdout } = await hostward(['explain', ...args, '--format', 'json']);
  return { code, ...JSON.parse(stdout) };
}

test('says what is allowed, what happens and what to paste', async () => {
  const { code, stdout } = await hostward(['explain', 'n1-standard-8', '--gpus', '1']);
  expect(code).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
   "n1-standard-8 with 1 GPU on Compute Engine

   Policies
     MIGRATE    refused  n1-standard-8 has a GPU and cannot live-migrate.
     TERMINATE  allowed  At maintenance it restarts after 1h of notice (announced 7 days ahead). At a host error it restarts.

   Recommended: onHostMaintenance TERMINATE, automaticRestart true, hostErrorTimeout default
     EVENT        ACTION   ANNOUNCED     NOTICE  SHUTDOWN  LONGEST WAIT  LOCAL SSD
     maintenance  restart  7 days ahead  1h      60s       61m           none
     host error   restart  no            none    none      330s          none

   Good to know
     TERMINATE must be written out: a VM that omits it is created with MIGRATE, or refused.

   Terraform
     scheduling {
       on_host_maintenance = "TERMINATE"
       automatic_restart   = true
       preemptible         = false
       provisioning_model  = "STANDARD"
     }

   Pulumi and CDKTF
     scheduling: {
       onHostMaintenance: "TERMINATE",
       automaticRestart: true,
       preemptible: false,
       provisioningModel: "STANDARD",
     },
   "
  `);
});

test('a policy that the machine refuses gets exit 1, and the settings that it takes', async () => {
  expect(await explained('e2-medium', '--policy', 'terminate')).toMatchObject({
    code: 1,
    findings: [{ rule: 'gce/must-migrate', attribute: '--policy' }],
    setting: { recommended: true, policy: { onHostMaintenance: 'MIGRATE' } },
  });
});

test("a Yandex policy comes out in its provider's spelling", async () => {
  const { code, choices, setting } = await explained(
    'standard-v3-t4',
    '--policy',
    'RESTART',
    '--grace',
    '1800',
  );
  expect(code).toBe(0);
  expect(choices.filter(({ allowed }) => allowed).map(({ policy }) => policy)).toEqual([
    'restart',
    'unspecified',
  ]);
  expect(setting.outcome.maintenance.noticeSeconds).toBe(1800);
  expect(setting.snippets.terraform).toContain(
    'maintenance_policy       = "restart"\nmaintenance_grace_period = "30m0s"',
  );
});

test('no GPUs are not some', async () => {
  expect((await explained('standard-v3', '--gpus', '0')).choices).toMatchObject(
    Array(3).fill({ allowed: true }),
  );
});

test('a machine that cannot exist gets no settings, and a new one a warning', async () => {
  const impossible = await explained('c3-standard-192-metal', '--spot');
  expect([impossible.code, impossible.setting]).toEqual([1, undefined]);
  expect(await explained('q9-standard-4', '--cloud', 'gce')).toMatchObject({
    code: 0,
    findings: [{ severity: 'warning' }],
  });
});

test.each([
  [['n2-standrad-4'], 'Did you mean "n2-standard-4"?'],
  [['n2-standard-4', '--grace', '1m'], '--grace does not apply to Compute Engine'],
  [['n2-standard-4', '--gpus', '1.5'], '--gpus: 1.5 is not a count'],
  [['standard-v3', '--policy', 'terminate'], '--policy: "terminate" is not a value'],
])('%j gets exit 2', async (args, message) => {
  expect(await hostward(['explain', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('the commands of the manual run', async () => {
  const script = `set -e; hostward() { node "${CLI}" "$@"; }\n${snippets('recommend.md', 'sh')[0]}`;
  expect(await run('sh', ['-c', script])).toMatchObject({ code: 0, stderr: '' });
});

test.each([
  ['g2-standard-4', '--on-host-maintenance', 'MIGRATE', 'gce/cannot-migrate'],
  ['e2-medium', '--maintenance-policy', 'TERMINATE', 'gce/must-migrate'],
  ['standard-v3', '--maintenance-grace-period', '2m', 'yandex/grace-too-long'],
])("takes a field's own name as a flag: %s %s", async (machine, flag, value, rule) => {
  const { code, findings } = await explained(machine, flag, value);
  expect([code, findings[0].rule]).toEqual([1, rule]);
});
