import { newCloud } from './support';

async function statusOfList(filter) {
  const cloud = await newCloud();
  const url = `/compute/v1/projects/demo/zones/us-central1-a/instances?${new URLSearchParams({ filter })}`;
  return (await cloud.send({ method: 'GET', url: `http://localhost${url}`, headers: {} })).status;
}

const ofLength = (length) => `name = ${'a'.repeat(length - 'name = '.length)}`;
const ofDepth = (depth) => `${'('.repeat(depth)}name = a${')'.repeat(depth)}`;

test.each([
  ['8,000 characters', 200, ofLength(8000)],
  ['8,001 characters', 400, ofLength(8001)],
  ['16 levels', 200, ofDepth(16)],
  ['17 levels', 400, ofDepth(17)],
  ['3,000 levels', 400, ofDepth(3000)],
])('a list filter of %s is answered %i', async (_title, status, filter) => {
  expect(await statusOfList(filter)).toBe(status);
});

test('a node group has at most 100 nodes', async () => {
  const cloud = await newCloud();
  await cloud.load({ nodeGroups: [{ name: 'full', size: 100 }] });
  await expect(cloud.load({ nodeGroups: [{ name: 'over', size: 101 }] })).rejects.toThrow('0 to 100 nodes');
});
