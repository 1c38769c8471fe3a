import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findEngine } from '../../scripts/engines/engines';
import { startCloud } from '../../sdk/testing';
import { snippets } from '../support/docs';
import { describeWith } from '../support/engines';
import { ROOT, run, scratchDirectory } from '../support/process';
import { initStack, linkPackages, pulumi } from '../support/pulumi';

/** A copy of the checkout's examples, so that a run leaves nothing in it. */
function copyExamples() {
  const root = scratchDirectory();
  const isSource = (file) => !/\/(node_modules|\.pulumi|\.hostward|Pulumi\.\w+\.yaml)$/.test(file);
  cpSync(path.join(ROOT, 'examples'), path.join(root, 'examples'), { recursive: true, filter: isSource });
  linkPackages(root);
  symlinkSync(path.join(ROOT, 'node_modules/typescript'), path.join(root, 'node_modules/typescript'));
  return root;
}

async function openExample(name) {
  const directory = path.join(copyExamples(), 'examples', name);
  await initStack(directory);
  return directory;
}

async function succeeding(work) {
  const { code, output } = await work;
  if (code !== 0) throw new Error(output);
  return output;
}

describeWith(['pulumi'], 'the Pulumi examples and pages', () => {
  test("the tour shows a refusal, each VM's outcome, drift and an event", async () => {
    const output = await succeeding(
      run(process.execPath, ['--import', 'tsx', 'scripts/tour.ts'], { cwd: ROOT }),
    );
    const [refusal, up, drift, event, destroy] = output.split(/^== \d\/5/m).slice(1);
    expect(refusal).toContain(snippets('../README.md', 'text')[0].trim());
    expect(up).toMatch(/trainer: "At maintenance it restarts after 1h of notice/);
    expect(up).toMatch(/worker *: "At maintenance it stays stopped/);
    expect(drift).toMatch(/Policy trainer +updated .*automaticRestart[^]*automaticRestart false -> true/);
    expect(event).toMatch(/TERMINATE_ON_HOST_MAINTENANCE[^]*restart/i);
    expect(destroy).toContain('9 deleted');
  });

  test('the commands of the page bring the Compute Engine example up and down', async () => {
    const root = copyExamples();
    const PATH = `${path.dirname(findEngine('pulumi'))}${path.delimiter}${process.env.PATH}`;
    const env = { PATH, PULUMI_HOME: path.join(root, 'home') };
    const output = await succeeding(run('sh', ['-ec', snippets('pulumi.md', 'sh')[0]], { cwd: root, env }));
    expect(output).toMatch(/9 created[^]*9 deleted/);
  });

  test('the Yandex example sets its policies, with no warning', async () => {
    const directory = await openExample('pulumi-yandex');
    expect(await succeeding(pulumi(directory, ['up', '--yes', '--skip-preview']))).not.toContain('warning');

    const cloud = await startCloud({ directory: path.join(directory, '.hostward') });
    const vms = await Promise.all(['db', 'trainer', 'worker'].map((name) => cloud.read(name)));
    await cloud.close();
    expect(vms.map((vm) => [vm.maintenancePolicy, vm.maintenanceGracePeriod])).toEqual([
      ['MIGRATE', '60s'],
      ['RESTART', '3600s'],
      [undefined, undefined],
    ]);
  });

  test.each(['../README.md', 'pulumi.md', 'policies.md'])(
    'the programs of %s compile and come up',
    async (page) => {
      const directory = await openExample('pulumi-gce');
      const programs = snippets(page, 'ts');
      programs.forEach((program, index) =>
        writeFileSync(path.join(directory, `snippet-${index}.ts`), program),
      );
      writeFileSync(
        path.join(directory, 'index.ts'),
        programs.map((_, index) => `import './snippet-${index}';`).join('\n'),
      );

      const cloud = await startCloud({ directory: path.join(directory, '.hostward') });
      await cloud.addVms(
        { name: 'trainer', machineType: 'a2-highgpu-1g' },
        { name: 'cache', machineType: 'c3-standard-8-lssd' },
        { name: 'web', machineType: 'e2-medium', labels: { tier: 'web' } },
      );
      await succeeding(pulumi(directory, ['up', '--yes', '--skip-preview']));
      const writes = await cloud.writes();
      await cloud.close();
      expect(writes.filter(({ path }) => path.includes('setScheduling'))).not.toEqual([]);
      expect(readFileSync(path.join(directory, '.pulumi/stacks/pulumi-gce/dev.json'), 'utf8')).toContain(
        'Policy',
      );
    },
  );
});
