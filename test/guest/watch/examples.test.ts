import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { describeWithPrograms } from '../../support/engines';
import { CLI, ROOT, run, scratchDirectory } from '../../support/process';
import { linesOf, MIGRATE, serve, standIn, start, TERMINATE, until } from '../support';
import { snippets } from '../../support/docs';

const KEY = 'maintenance-event';
const example = (name) => path.join(ROOT, 'examples/watch', name);

function writeRecorder(directory, name) {
  writeFileSync(path.join(directory, name), `#!/bin/sh\necho ${name} "$@" >> calls\n`, { mode: 0o755 });
}

test("the manual's command line runs its hooks", async () => {
  const [cwd, service] = [scratchDirectory(), await standIn({ [KEY]: TERMINATE })];
  for (const name of ['checkpoint.sh', 'resume.sh']) writeRecorder(cwd, name);
  const [, ...args] = snippets('watch.md', 'sh')[0].trim().split(' ');
  start([CLI, ...args], { cwd, env: { GCE_METADATA_HOST: service.host } });
  await until(() => service.hasSeen(KEY));
  service.set(KEY, 'NONE');
  await until(() => linesOf(path.join(cwd, 'calls')).join() === 'checkpoint.sh,resume.sh');
});

test("the manual's server fails its health check during a notice", async () => {
  expect(snippets('watch.md', 'js')).toEqual([readFileSync(example('server.js'), 'utf8')]);
  const service = await standIn({ [KEY]: MIGRATE });
  const env = { GCE_METADATA_HOST: service.host, HOST: '127.0.0.1', PORT: '0' };
  const server = start([example('server.js')], { env });
  const [port] = await until(() => /\d+(?=\n)/.exec(server.stdout));
  const answers = (status) => until(async () => (await fetch(`http://127.0.0.1:${port}`)).status === status);
  await answers(503);
  service.set(KEY, 'NONE');
  await answers(200);
  server.child.kill('SIGTERM');
  expect(await server.ended).toBe(0);
});

describeWithPrograms(['curl', 'systemd-analyze'], 'the systemd unit', () => {
  const unit = example('hostward-watch.service');

  test('passes systemd-analyze verify', async () => {
    const { code, output } = await run('systemd-analyze', ['verify', unit]);
    expect(output).not.toContain('hostward-watch');
    expect(code).toBe(0);
  });

  test('starts a watcher that calls the webhook, and drains and uncordons the node', async () => {
    const [cwd, service, posts] = [scratchDirectory(), await standIn({ [KEY]: MIGRATE }), []];
    const webhook = await serve(
      async (request, response) => posts.push(await json(request)) && response.end(),
    );
    writeRecorder(cwd, 'kubectl');
    symlinkSync(path.join(ROOT, 'dist/hostward-watch.js'), path.join(cwd, 'hostward-watch.js'));
    for (const name of ['drain.sh', 'webhook.sh']) symlinkSync(example(name), path.join(cwd, name));
    const [, command] = /^ExecStart=\S+ node (.*)/m.exec(readFileSync(unit, 'utf8').replaceAll('\\\n', ''));
    start(command.replace(/\/opt\/hostward|\$\{STATE_DIRECTORY\}/g, '.').split(/ +/), {
      cwd,
      env: {
        GCE_METADATA_HOST: service.host,
        WEBHOOK_URL: `http://${webhook}`,
        NODE_NAME: 'node-1',
        PATH: `${cwd}${path.delimiter}${process.env.PATH}`,
      },
    });
    expect(await until(() => posts[0])).toMatchObject({ kind: 'migrate', value: MIGRATE });
    for (const value of ['NONE', TERMINATE, 'NONE']) {
      service.set(KEY, value);
      await until(() => service.hasSeen(KEY));
    }
    await until(() => linesOf(path.join(cwd, 'calls')).length === 2);
    expect(linesOf(path.join(cwd, 'calls'))).toEqual([
      'kubectl drain node-1 --ignore-daemonsets --delete-emptydir-data',
      'kubectl uncordon node-1',
    ]);
  });
});
