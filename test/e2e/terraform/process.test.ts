import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { isRunning, until } from '../../guest/support';
import { run, scratchDirectory } from '../../support/process';
import { describeEngines, testCloud, Workspace } from '../../support/terraform';

const TEN_MINUTES_MS = 600_000;

describeEngines('the plugin process', (engine) => {
  /** An apply that is waiting for the cloud, which will take longer than a test may. */
  async function stuckApply() {
    const cloud = await testCloud();
    const labels = { tier: 'web' };
    await cloud.addVms({ name: 'web', machineType: 'n2-standard-2', labels, count: 3 });
    const TMPDIR = scratchDirectory();
    const workspace = new Workspace(engine, { simulator: cloud.url, env: { TMPDIR } }).configure(`
      resource "hostward_gce_fleet_policy" "web" {
        project = "demo"
        labels  = { tier = "web" }
        prefer  = "restart"
      }`);
    await cloud.setFaults({ operationMs: TEN_MINUTES_MS });
    // In a process group of its own, as a shell would start it.
    const options = { ...(await workspace.spawnOptions()), detached: true };
    const child = spawn(workspace.binary, ['apply', '-auto-approve', '-no-color'], options);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    await until(async () => child.exitCode !== null || (await cloud.writes()).length > 0);
    const plugin = (await run('pgrep', ['-P', String(child.pid)])).stdout.trim();
    expect(plugin).toMatch(/^\d+$/);

    async function expectNextApplyToFinish() {
      await cloud.setFaults();
      await workspace.apply();
      for (const name of ['web-1', 'web-2', 'web-3'])
        expect((await cloud.read(name)).scheduling.onHostMaintenance).toBe('TERMINATE');
    }
    const sockets = () => readdirSync(TMPDIR).filter((name) => name.startsWith('hostward-'));
    return { child, ended, plugin, sockets, expectNextApplyToFinish };
  }

  test('stops waiting at Ctrl-C, says so, and leaves the rest to the next apply', async () => {
    const { child, ended, plugin, sockets, expectNextApplyToFinish } = await stuckApply();
    process.kill(-child.pid, 'SIGINT');
    const [, stderr, [code]] = await ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(/interrupted/i);
    expect(stderr).not.toMatch(/did not respond|bug in hostward/);
    expect(await isRunning(plugin)).toBe(false);
    expect(sockets()).toEqual([]);
    await expectNextApplyToFinish();
  });

  test('ends when the engine is killed', async () => {
    const { child, plugin, sockets, expectNextApplyToFinish } = await stuckApply();
    expect(sockets()).toHaveLength(1);
    child.kill('SIGKILL');
    await until(async () => !(await isRunning(plugin)));
    expect(sockets()).toEqual([]);
    await expectNextApplyToFinish();
  });

  test('may itself be killed', async () => {
    const { ended, plugin, expectNextApplyToFinish } = await stuckApply();
    process.kill(Number(plugin), 'SIGKILL');
    expect((await ended)[2][0]).not.toBe(0);
    await expectNextApplyToFinish();
  });

  test('starts under a TMPDIR that is too long for a socket, and without TLS', async () => {
    const TMPDIR = path.join(scratchDirectory(), 'long'.repeat(30));
    mkdirSync(TMPDIR);
    const workspace = new Workspace(engine, { env: { TMPDIR, TF_DISABLE_PLUGIN_TLS: '1' } }).configure(`
      data "hostward_gce_recommendation" "vm" { machine_type = "e2-small" }`);
    expect(await workspace.validate()).toEqual({ errors: [], warnings: [] });
  });
});
