/**
 * The acceptance test, for a real account: `npm run acceptance -- VM`. It changes the timing of one VM's
 * policy, and puts back what it found. It never stops, restarts or moves the VM.
 */
import assert from 'node:assert/strict';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import * as z from 'zod/mini';
import { Backend, chooseSimulator } from '../../provider/backend';
import { findVm } from '../../provider/operate/find-vm';
import { historyOf } from '../../provider/operate/history';
import { survey } from '../../provider/operate/status';
import { messageOf } from '../../provider/policy/errors';
import { instancePath } from '../../provider/policy/yandex/vm-id';

const USAGE = 'Usage: npm run acceptance -- VM [--project PROJECT | --folder FOLDER]';

/** Fields that change how long the cloud waits, and not what it does. */
const TRIALS = {
  gce: { field: 'hostErrorTimeout', values: [300, 330, 'default'], path: (id) => `/${id}` },
  yandex: {
    field: 'maintenanceGracePeriod',
    values: [30, 60, 0],
    path: instancePath,
    query: { view: 'FULL' },
  },
};

/** What the cloud may change by itself, or at any write. */
const VOLATILE = ['fingerprint', 'resourceStatus', 'status'];

let isInterrupted = false;

async function step(title, work) {
  assert(!isInterrupted, 'Interrupted.');
  await work();
  console.log(`ok  ${title}`);
}

async function exercise({ cloud, vm }, { field, values }) {
  await step('the listing shows the VM as a read of its own does', async () => {
    const scope = vm.scope;
    const { vms } = await survey(cloud, { scope, zones: [vm.zone], labels: vm.labels });
    assert.deepEqual(vms.find(({ id }) => id === vm.id)?.outcome, cloud.model.outcome(vm.machine, vm.policy));
  });
  await step('its history can be read', () => historyOf({ cloud, vm }));
  for (const value of values) {
    await step(`${field} ${value} is written, read back, and not sent twice`, async () => {
      const write = () => cloud.vms.setPolicy(vm.id, () => ({ [field]: value }));
      assert.deepEqual((await write())?.vm.policy, { ...vm.policy, [field]: value });
      assert.equal((await write())?.sent, false);
    });
  }
}

async function main() {
  const text = { type: 'string' };
  const { values: flags, positionals } = parseArgs({
    allowPositionals: true,
    options: { project: text, folder: text },
  });
  assert(positionals.length === 1, USAGE);

  const backend = new Backend({ simulator: chooseSimulator(undefined) });
  const target = await findVm(backend, positionals[0], flags);
  const { cloud, vm } = target;
  const trial = TRIALS[cloud.model.cloud];
  const found = { [trial.field]: vm.policy[trial.field] };
  console.log(`Testing ${vm.id} on ${backend.name}. What will be put back: ${JSON.stringify(found)}`);

  async function wholeInstance() {
    const request = { purpose: `read VM ${vm.id}`, permission: 'to read the VM', reply: z.looseObject({}) };
    const instance = await backend[cloud.model.cloud].api.call({
      ...request,
      path: trial.path(vm.id),
      query: trial.query,
    });
    return new Map(Object.entries(instance).filter(([name]) => !VOLATILE.includes(name)));
  }

  const before = await wholeInstance();
  // The write in flight is let finish, so that the policy can be put back.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (isInterrupted = true));
  await exercise(target, trial).catch(fail);
  await cloud.vms
    .setPolicy(vm.id, () => found)
    .catch((error) => {
      throw new Error(
        `The policy was NOT put back: set ${JSON.stringify(found)} yourself. ${messageOf(error)}`,
      );
    });
  console.log('ok  the policy is put back');

  // By name alone, since metadata can hold secrets.
  const after = await wholeInstance();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => !isDeepStrictEqual(before.get(name), after.get(name)),
  );
  assert(changed.length === 0, `These members of the VM have changed: ${changed.join(', ')}.`);
  console.log('ok  nothing else has changed');
}

function fail(error) {
  console.error(`FAILED  ${messageOf(error)}`);
  process.exitCode = 1;
}

main().catch(fail);
