import { ask, cloudWith, INSTANCES, newCloud, seeds, ZONE } from './support';

const VM = `${ZONE}/instances/vm`;
const N2 = { machineType: 'n2-standard-4' };
const CHANGE = ['POST', `${VM}/setScheduling`, { automaticRestart: false }] as const;

const restarts = async (cloud) => (await cloud.read('vm')).scheduling.automaticRestart;

test("rate limits and server errors come in each cloud's own words", async () => {
  const cloud = await cloudWith(N2);
  await cloud.setFaults({ rateLimitRate: 1 });
  expect(await ask(cloud, ...CHANGE)).toMatchObject({
    status: 403,
    body: { error: { errors: [{ reason: 'rateLimitExceeded' }] } },
  });
  expect(await ask(cloud, 'GET', `${INSTANCES}/x`)).toMatchObject({ status: 429, body: { code: 8 } });
  await cloud.setFaults({ serverErrorRate: 1 });
  expect(await ask(cloud, 'GET', `${INSTANCES}/x`)).toMatchObject({ status: 503, body: { code: 14 } });
  await cloud.setFaults();
  expect((await ask(cloud, 'GET', VM)).body.scheduling.automaticRestart).toBe(true);
});

test('the seed decides which requests fail, whatever their order', async () => {
  async function failing(seed, order) {
    const cloud = await newCloud({ seed });
    await cloud.setFaults({ serverErrorRate: 0.3 });
    const failed = [];
    for (const number of order)
      if ((await ask(cloud, 'GET', `${VM}-${number}`)).status === 503) failed.push(number);
    return failed.sort();
  }
  const first = await failing(1, seeds(200));
  expect(Math.abs(first.length - 60)).toBeLessThan(20);
  expect(await failing(1, seeds(200).reverse())).toEqual(first);
  expect(await failing(2, seeds(200))).not.toEqual(first);
});

test('a connection drops before or after its write took effect', async () => {
  const effects = new Set();
  for (const seed of seeds(10)) {
    const cloud = await cloudWith(N2, { seed });
    await cloud.setFaults({ dropRate: 1 });
    await expect(ask(cloud, ...CHANGE)).rejects.toMatchObject({ code: 'ECONNRESET' });
    effects.add(await restarts(cloud));
  }
  expect(effects.size).toBe(2);
});

test('a slow operation takes effect only when it is done', async () => {
  const cloud = await cloudWith(N2);
  const clock = jest.spyOn(Date, 'now').mockReturnValue(1000);
  await cloud.setFaults({ operationMs: 500 });
  const { body: operation } = await ask(cloud, ...CHANGE);
  const isRestarting = async () => (await ask(cloud, 'GET', VM)).body.scheduling.automaticRestart;
  expect([operation.status, await isRestarting()]).toEqual(['RUNNING', true]);
  const waiting = ask(cloud, 'POST', `${ZONE}/operations/${operation.name}/wait`);
  clock.mockRestore();
  expect(await isRestarting()).toBe(false);
  expect((await waiting).body.status).toBe('DONE');
});

test('a failing operation is done, carries its error and changes nothing', async () => {
  const cloud = await cloudWith(N2);
  const id = await cloud.addVm({ name: 'db', platformId: 'standard-v3' });
  await cloud.setFaults({ failedOperationRate: 1 });
  expect(await ask(cloud, ...CHANGE)).toMatchObject({
    status: 200,
    body: { status: 'DONE', error: { errors: [{}] } },
  });
  expect(await ask(cloud, 'POST', `${INSTANCES}/${id}:stop`)).toMatchObject({
    status: 200,
    body: { done: true, error: { code: 13 } },
  });
  expect([await restarts(cloud), (await cloud.read('db')).status]).toEqual([true, 'RUNNING']);
});

test('Yandex Cloud runs at most 15 operations at once in a folder', async () => {
  const cloud = await newCloud();
  const vm = { name: 'vm', platformId: 'standard-v3' };
  const ids = await cloud.addVms({ ...vm, count: 16 }, { ...vm, folderId: 'other' });
  await cloud.setFaults({ operationMs: 60_000 });
  const statuses = [];
  for (const id of ids) statuses.push((await ask(cloud, 'POST', `${INSTANCES}/${id}:stop`)).status);
  expect(statuses).toEqual([...Array(15).fill(200), 429, 200]);
});

test('latency holds an answer back', async () => {
  const cloud = await cloudWith(N2);
  await cloud.setFaults({ latencyMs: 30 });
  const answer = ask(cloud, 'GET', VM);
  await cloud.stop('vm');
  expect((await answer).body.status).toBe('TERMINATED');
});

test('settings out of range are refused', async () => {
  await expect((await newCloud()).setFaults({ dropRate: 20 })).rejects.toThrow('faults.dropRate');
});
