import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, ROOT, run, scratchDirectory } from '../../support/process';

test("the manual's session prints what the manual shows", async () => {
  const page = readFileSync(path.join(ROOT, 'docs/operate.md'), 'utf8');
  const shown = [...page.matchAll(/^```console\n([^]*?)^```/gm)].map(([, block]) => block).join('');
  const script = shown.match(/(?<=^\$ ).*/gm).map((line) => `echo '$ ${line}'\n${line}`);
  const cwd = scratchDirectory();
  cpSync(path.join(ROOT, 'examples/fleet.yaml'), path.join(cwd, 'examples/fleet.yaml'));

  const { code, stdout } = await run(
    'sh',
    ['-ec', ['hostward() { "$NODE" "$CLI" "$@" 2>&1; }', ...script].join('\n')],
    {
      cwd,
      env: { NODE: process.execPath, CLI },
    },
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: shown });
});
