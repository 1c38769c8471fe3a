import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describeEngines, Workspace } from '../../support/terraform';

/** For each release, a configuration and the state that it wrote. Add to them, and never remake one. */
const FIXTURES = path.join(__dirname, 'fixtures');

describeEngines('state from an earlier release', (engine) => {
  test.each(readdirSync(FIXTURES))('%s plans no change', async (release) => {
    const workspace = new Workspace(engine).configure(
      readFileSync(path.join(FIXTURES, release, 'main.tf'), 'utf8'),
    );
    // The simulator's ids follow from its seed, so this makes the very VMs that the state knows.
    await workspace.apply();
    copyFileSync(path.join(FIXTURES, release, 'state.json'), workspace.path('terraform.tfstate'));
    await workspace.expectEmptyPlan('-refresh=false');
    await workspace.expectEmptyPlan();
  });
});
