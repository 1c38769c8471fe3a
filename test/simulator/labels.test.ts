import { ask, cloudWith, INSTANCES, ZONE } from './support';

const labelsOf = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, '']));
const longest = 'a'.repeat(63);

describe.each([
  {
    cloud: 'Compute Engine',
    machine: { machineType: 'n2-standard-4' },
    relabel: (cloud, labels) => ask(cloud, 'POST', `${ZONE}/instances/vm/setLabels`, { labels }),
    refusal: (message) => ({ error: { code: 400, message, errors: [{ reason: 'invalid' }] } }),
    onlyHere: { 環境: 'é' },
    notHere: { 'a.b/c': 'd@e' },
  },
  {
    cloud: 'Yandex Cloud',
    machine: { platformId: 'standard-v3' },
    relabel: async (cloud, labels) =>
      ask(cloud, 'PATCH', `${INSTANCES}/${(await cloud.vm('vm')).id}`, { labels, updateMask: 'labels' }),
    refusal: (message) => ({ code: 3, message }),
    onlyHere: { 'a.b/c': 'd@e' },
    notHere: { 環境: 'é' },
  },
])('$cloud', ({ machine, relabel, refusal, onlyHere, notHere }) => {
  test('takes 64 labels of up to 63 characters', async () => {
    const labels = { ...labelsOf(62), [longest]: longest, ...onlyHere };
    expect((await (await cloudWith({ ...machine, labels })).vm('vm')).labels).toEqual(labels);
  });

  test.each([
    ['65 labels', labelsOf(65), 'There are 65, and a VM takes at most 64.'],
    ['a capital in a key', { Tier: 'web' }, 'The key "Tier" must'],
    ['a key that starts with a digit', { '1st': '' }, 'The key "1st" must start with a letter'],
    ['an empty key', { '': 'a' }, 'The key "" must'],
    ['a long key', { [`${longest}a`]: '' }, 'at most 63 characters'],
    ['the key __proto__', { ['__proto__']: 'a' }, 'The key "__proto__" must'],
    ["the other cloud's characters", notHere, 'The key'],
    ['a space in a value', { tier: 'a b' }, 'The value "a b" of "tier" must'],
    ['a long value', { tier: `${longest}a` }, 'at most 63 characters'],
  ])('refuses %s, by every way in', async (_, labels, text) => {
    const cloud = await cloudWith({ ...machine, labels: { kept: 'yes' } });
    expect(await relabel(cloud, labels)).toMatchObject({
      status: 400,
      body: refusal(expect.stringContaining(text)),
    });
    await expect(cloud.setLabels('vm', labels)).rejects.toThrow(text);
    await expect(cloud.addVm({ name: 'new', ...machine, labels })).rejects.toThrow(text);
    expect((await cloud.vms()).map((vm) => vm.labels)).toEqual([{ kept: 'yes' }]);
  });
});
