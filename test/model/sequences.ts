/** The random sequences. They are plain data, so a failure prints as something that can be run again. */
import fc from 'fast-check';

export const SLOTS = [0, 1, 2];
export const nameOfVm = (slot) => `vm-${slot}`;

const oneOf = (...values) => fc.constantFrom(...values);
const slot = oneOf(...SLOTS);
const tier = oneOf('web', 'web', 'web', 'db');
const plain = (members, constraints = {}) => fc.record(members, { ...constraints, noNullPrototype: true });
const step = (kind, members = {}) => plain({ do: fc.constant(kind), ...members });
const weighted = (...entries) => fc.oneof(...entries.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const someOf = (choices) =>
  plain(Object.fromEntries(Object.entries(choices).map(([name, values]) => [name, oneOf(...values)])), {
    requiredKeys: [],
  });

const HOST_EVENTS = ['maintenance', 'scheduled-maintenance', 'host-error', 'unresponsive', 'guest-shutdown'];

export function sequences(cloud) {
  const vm = plain({ machine: oneOf(...cloud.machines), tier });
  const resource = fc.nat(SLOTS.length);
  const own = step('own policy', {
    slot,
    fields: someOf(cloud.fields),
    machine: oneOf('none', 'resource', 'hand-written'),
  });
  const fleet = step('fleet', { intent: someOf(cloud.intent), tier });

  const edit = weighted(
    [3, own],
    [3, fleet],
    [5, step('drop a field', { resource, field: fc.nat(2) })],
    [1, step('back to the fleet', { resource })],
    [1, step('rename', { resource })],
    [1, step('respell')],
  );
  const outside = weighted(
    [3, step('outside change', { slot, fields: someOf(cloud.fields) })],
    [2, step('relabel', { slot, tier })],
    [2, step('reshape', { slot, type: oneOf(...cloud.types) })],
    [2, step('remake', { slot, vm, fields: someOf(cloud.fields) })],
    [1, step('delete', { slot })],
    [2, step('host event', { slot, kind: oneOf(...HOST_EVENTS), seconds: oneOf(0, 90, 7200) })],
  );
  const run = weighted(
    [4, step('apply')],
    [1, step('apply', { stale: fc.constant(true) })],
    [2, step('apply', { fault: oneOf('flaky', 'failing', 'failing', 'denied') })],
    [
      2,
      step('apply', {
        kill: plain({ write: fc.nat(2), at: oneOf('before', 'after'), losesState: fc.boolean() }),
      }),
    ],
    [2, step('apply', { meanwhile: outside })],
    [1, step('destroy')],
  );

  const round = fc.tuple(fc.array(fc.oneof(edit, outside), { minLength: 1, maxLength: 3 }), run);
  return plain({
    likeTerraform: fc.boolean(),
    seed: fc.nat(1000),
    vms: fc.tuple(...SLOTS.map(() => vm)),
    steps: fc
      .tuple(
        fc.subarray([0, 1], { minLength: 1 }),
        fc.tuple(fleet, own),
        run,
        fc.array(round, { maxLength: 3 }),
      )
      .map(([which, first, firstRun, rounds]) => [
        ...which.map((index) => first[index]),
        firstRun,
        ...rounds.flat(2),
      ]),
  });
}
