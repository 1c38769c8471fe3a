import { writeFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { findOnPath } from '../../../scripts/engines/engines';
import { startCloud } from '../../../sdk/testing';
import { afterThisTest, PATIENCE_MS, start, until } from '../../guest/support';
import { describeWith, describeWithPrograms } from '../../support/engines';
import { CLI, scratchDirectory } from '../../support/process';
import { PulumiStack } from '../../support/pulumi';

const TRAINER = { name: 'trainer', machineType: 'a2-highgpu-1g', labels: { team: 'ml' } };
const DB = { name: 'db', platformId: 'standard-v3', maintenancePolicy: 'RESTART' };
const WEB = { name: 'web', machineType: 'n2-standard-4' };

describeWithPrograms(['chromium'], 'the page', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findOnPath('chromium') });
  });
  afterAll(() => browser.close());

  /** The test changes the store from its own process, as an engine's plugin does. */
  async function open(...vms) {
    const directory = scratchDirectory();
    const cloud = await startCloud({ directory, logsRequests: false });
    afterThisTest(() => cloud.close());
    await cloud.addVms(...vms);
    const server = start([CLI, 'sim', 'serve', '--port', '0', '--simulator', directory]);
    const [url] = await until(() => /http:\S+(?=\s)/.exec(server.stdout));
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    afterThisTest(() => page.close());
    const [requests, problems] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => problems.push(message.text()));
    await page.goto(url);
    const button = (name) => page.getByRole('button', { name, exact: true });
    const row = (name) => page.getByRole('row').filter({ has: button(name) });
    const sees = (text, place = page) => place.getByText(text).first().waitFor();
    const focused = () =>
      page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
    return { cloud, directory, server, page, url, requests, problems, button, row, sees, focused };
  }

  test("shows each VM's policy, outcome and findings, with nothing from elsewhere", async () => {
    const { page, url, requests, problems, button, row, sees } = await open(TRAINER, DB);
    expect(await row('trainer').innerText()).toMatch(
      /a2-highgpu-1g.*TERMINATE.*Restarts\s+1h notice\s+running/s,
    );
    expect(await row('db').innerText()).toMatch(/RESTART 1 finding.*no notice/s);
    await button('1 with findings').click();
    await row('trainer').waitFor({ state: 'detached' });
    await button('db').click();
    await sees(/^maintenanceGracePeriod: .*\(yandex\//, page.getByRole('complementary'));
    expect(requests.filter((request) => !request.startsWith(url))).toEqual([]);
    expect(problems).toEqual([]);
    expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
  });

  test('follows VMs that another process adds, changes and deletes, and says when it is cut off', async () => {
    const { cloud, server, page, button, row, sees } = await open();
    await sees('No VMs yet');
    await cloud.addVm(WEB);
    await button('web').click();
    await cloud.change('web', { onHostMaintenance: 'TERMINATE' });
    await sees('Restarts', row('web'));
    await cloud.delete('web');
    await page.getByRole('complementary').waitFor({ state: 'hidden' });
    server.child.kill();
    await sees('does not answer', page.getByRole('alert'));
  });

  describeWith(['pulumi'], 'beside pulumi up', () => {
    test('shows a VM while the run goes on', async () => {
      const { directory, row } = await open();
      // The program cannot end before the test lets it.
      const source = `const { gce } = require('hostward/pulumi');
        new gce.SimulatedInstance('web', { project: 'demo', zone: 'us-central1-a', ...${JSON.stringify(WEB)} });
        const waiting = setInterval(() => require('node:fs').existsSync('seen') && clearInterval(waiting), 20);`;
      const stack = await new PulumiStack(directory).init({ source });
      const up = stack.apply();
      await row('web')
        .waitFor()
        .finally(() => writeFileSync(stack.path('seen'), ''));
      expect(await up).toMatchObject({ ok: true, changes: { web: 'create' } });
    });
  });

  test('takes a VM through an event by keyboard alone', async () => {
    const { cloud, page, row, sees, focused } = await open(TRAINER, DB);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const tabTo = (name, key = 'Tab') => until(() => press(key).then(async () => (await focused()) === name));
    await row('db').waitFor();
    await tabTo('db');
    await press('ArrowDown', 'Enter');
    await until(async () => (await focused()) === 'details');
    await tabTo('maintenance');
    await press('Enter');
    await sees('1h left', row('trainer'));
    expect(await cloud.vm('trainer')).toMatchObject({ maintenanceEvent: 'TERMINATE_ON_HOST_MAINTENANCE' });
    await press('Escape');
    expect(await focused()).toBe('trainer');
    await cloud.advance('10m');
    await sees('50m left', row('trainer'));
    expect(await focused()).toBe('trainer');
    await tabTo('next-change', 'Shift+Tab');
    await press(...Array(6).fill('Enter'));
    await sees('back', row('trainer'));
    const stages = await row('trainer').getByRole('listitem').allInnerTexts();
    expect(stages).toEqual(['notice 1h', 'stopping 1m', expect.stringMatching(/^down \d/), 'back']);
  });

  test('opens a VM for the keyboard, though an update overtakes the click', async () => {
    const { cloud, page, button, focused } = await open(TRAINER);
    const held = [];
    await page.route(/\/sim\/timeline\?/, (route) => held.push(route));
    await button('trainer').click();
    await until(() => held.length === 1);
    await cloud.advance(1);
    await until(() => held.length === 2);
    for (const route of held)
      await Promise.all([
        page.waitForEvent('requestfinished', (request) => request === route.request()),
        route.continue(),
      ]);
    await until(async () => (await focused()) === 'details');
  });

  test('pages through, searches and fires on 1,000 VMs', async () => {
    const { cloud, page, button, row, sees } = await open({ ...WEB, count: 999 }, TRAINER);
    await sees('1–50 of 1,000');
    await button('Next').click();
    await row('web-50').waitFor();
    expect(await page.getByRole('rowheader').count()).toBe(50);
    await page.getByLabel('Event', { exact: true }).selectOption('guest-shutdown');
    await button('Fire on every VM').click();
    await button('1,000 stopped').waitFor();
    await button('+1h').click();
    await sees('2030-01-01 01:00:00 UTC');
    expect((await cloud.vm('web-999')).phase).toBe('stopped');
    await page.keyboard.press('/');
    await page.keyboard.type('TEAM=ml');
    await sees('1–1 of 1');
    await button('trainer').click();
    await button('host-error').click();
    await page.locator('#status .refusal').waitFor();
  });

  test('names and labels stay text', async () => {
    const { page, problems, button, sees } = await open(TRAINER);
    const markup = '<img id="injected" src="x">';
    await button('trainer').waitFor();
    // The clouds refuse such names, so they are put into the simulator's answers.
    await page.route(/\/sim\/(overview|vm)\?/, async (route) => {
      const body = await (await route.fetch()).text();
      await route.fulfill({ body: body.replace(/"(trainer|ml)"/g, JSON.stringify(markup)) });
    });
    await page.reload();
    await button(markup).click();
    await sees(`team=${markup}`);
    expect(await page.locator('#injected').count()).toBe(0);
    expect(problems).toEqual([]);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });
});
