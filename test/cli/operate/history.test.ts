import { useSimulator } from './support';

const web = { name: 'web', machineType: 'n2-standard-4' };
const world = useSimulator(
  web,
  { name: 'inference', platformId: 'gpu-standard-v3' },
  { name: 'db', platformId: 'standard-v3' },
);

const kinds = async (...args) => (await world.json('history', ...args)).events.map(({ kind }) => kind);

async function live(vm, ...events) {
  for (const event of events) {
    await world.cloud.fire(vm, event);
    await world.cloud.advance('4d');
  }
}

test("shows a Compute Engine VM's system events in order, and not those of a VM that had its name", async () => {
  await live('web', 'host-error');
  await world.cloud.delete('web');
  await world.cloud.addVm(web);
  await live('web', 'maintenance');
  await world.cloud.change('web', { onHostMaintenance: 'TERMINATE' });
  await live('web', 'maintenance', 'host-error');
  expect(await kinds('web')).toEqual(['migrated', 'terminated', 'restarted', 'host-error', 'restarted']);
  expect((await world.json('history', 'web')).events[0].operationType).toBe(
    'compute.instances.migrateOnHostMaintenance',
  );
});

test("shows a simulated Yandex VM's moves, though its API reports none", async () => {
  await live('db', 'maintenance', 'host-error');
  expect(await kinds('db')).toEqual(['migrated', 'host-error', 'restarted']);
});

test("shows a Yandex VM's tasks, what the cloud does not report, and on request the simulator's timeline", async () => {
  await live('inference', 'scheduled-maintenance');
  const { stdout } = await world.run('history', 'inference');
  expect(stdout).toMatch(
    /^Simulated.*\nTIME.*\n.*announced.*\n.*started.*\n.*terminated.*\n.*finished.*\n.*restarted.*\n.*only as a GPU VM's task/,
  );
  expect(await kinds('inference', '--timeline')).toEqual(['created', 'announced', 'terminated', 'restarted']);
});
