import { findEngine } from '../../scripts/engines/engines';
import { describeWith } from '../support/engines';
import { ROOT, run } from '../support/process';

describeWith(['actionlint'], 'the GitHub Actions workflow', () => {
  test('passes actionlint', async () => {
    const linted = await run(findEngine('actionlint'), ['.github/workflows/ci.yml'], { cwd: ROOT });
    expect(linted).toMatchObject({ code: 0, output: '' });
  });
});
