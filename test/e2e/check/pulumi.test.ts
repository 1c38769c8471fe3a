import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { linesOf } from '../../check/support';
import { snippets } from '../../support/docs';
import { describeWith } from '../../support/engines';
import { hostward } from '../../support/process';
import { pulumi, PulumiStack } from '../../support/pulumi';

const PROGRAM = `const pulumi = require('@pulumi/pulumi');
const { gce } = require('hostward/pulumi');
const vm = (name, args) => new pulumi.CustomResource('gcp:compute/instance:Instance', name, { name, ...args });

const web = vm('web', { machineType: 'n2-standard-4' });
const spot = process.env.SPOT === 'true';
vm('worker', { machineType: 'g2-standard-4', ...gce.recommend({ machineType: 'g2-standard-4', spot }).settings });
if (process.env.FAULTS) {
  vm('trainer', { machineType: 'a2-highgpu-1g' });
  vm('late', { machineType: web.id.apply(() => 'e2-medium') });
  vm('secret', { machineType: pulumi.secret('g2-standard-96') });
  vm('scratch', { machineType: 'c3-standard-8-lssd', scheduling: { onHostMaintenance: 'TERMINATE' } });
  const small = vm('small', { machineType: 'e2-small' });
  new gce.MaintenancePolicy('small-policy', { instance: small.id, onHostMaintenance: 'TERMINATE' });
}`;

describeWith(['pulumi'], 'on the real Pulumi engine', () => {
  const stack = new PulumiStack('.hostward');
  const run = (args, env = {}) =>
    pulumi(stack.directory, args, { PATH: `${stack.path('bin')}:${process.env.PATH}`, ...env });

  async function checked(args, env = {}) {
    const { stdout } = await hostward(['check', '-', '--format', 'json'], {
      input: (await run(args, env)).stdout,
    });
    const report = JSON.parse(stdout);
    return {
      ...report,
      lines: linesOf(report)
        .map((line) => line.replace(/^urn:\S*::/, ''))
        .sort(),
    };
  }

  beforeAll(async () => {
    await stack.init({ source: PROGRAM });
    for (const folder of ['bin', 'policy']) mkdirSync(stack.path(folder));
    symlinkSync(
      path.join(__dirname, 'fixtures/pulumi-resource-gcp.cjs'),
      stack.path('bin/pulumi-resource-gcp'),
    );
    writeFileSync(stack.path('policy/PulumiPolicy.yaml'), snippets('check.md', 'yaml')[1]);
    writeFileSync(stack.path('policy/package.json'), snippets('check.md', 'json')[0]);
    writeFileSync(stack.path('policy/index.js'), snippets('check.md', 'js')[0]);
  });

  test('check and the policy pack give the same findings', async () => {
    const { lines, findings } = await checked(['preview', '--json'], { FAULTS: '1' });
    expect(lines).toEqual([
      'late check/not-judged',
      'scratch gce/local-ssd-data-lost onHostMaintenance',
      'secret check/not-judged',
      'small-policy gce/must-migrate onHostMaintenance',
      'trainer gce/cannot-migrate onHostMaintenance',
    ]);

    const { code, output } = await run(['preview', '--policy-pack', 'policy'], { FAULTS: '1' });
    expect(code).not.toBe(0);
    for (const { attribute, message } of findings)
      expect(output.split(`${attribute}: ${message}`)).toHaveLength(2);
    expect(output.match(/\[mandatory\]/g)).toHaveLength(3);
    expect(output).toContain('The details are withheld');
    expect(output).not.toContain('g2-standard-96');
    expect(output).toContain('Waived: "Only a cache."');
    expect(output).toContain('check/not-judged');
  });

  test('a sound stack passes the pack, and check reads its export and sees a replacement', async () => {
    expect(await run(['up', '--yes', '--skip-preview', '--policy-pack', 'policy'])).toMatchObject({
      code: 0,
    });
    expect(await checked(['stack', 'export'])).toMatchObject({ lines: [], vms: { total: 2, judged: 2 } });

    const replaced = ['preemptible', 'provisioningModel'].map(
      (name) => `worker gce/change-replaces-vm ${name}`,
    );
    expect(await checked(['preview', '--json', '--show-sames'], { SPOT: 'true' })).toMatchObject({
      lines: replaced,
      vms: { total: 2 },
    });
    expect((await checked(['preview', '--json'])).notJudged).toMatchObject([
      { fix: 'Run it with --show-sames.' },
    ]);
  });
});
