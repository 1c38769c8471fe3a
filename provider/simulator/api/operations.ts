/** The life of an operation, which is the same on both clouds. */
import { HostwardError } from '../../policy/errors';
import type { Faults } from '../control/contract';
import { sortable } from '../store/store';
import { chance, numericId, textId } from '../world/chance';
import type { Operation } from '../world/records';
import type { World } from '../world/world';
import { ApiError } from './errors';
import type { Change, CloudApi, Input } from './route';

const OPERATIONS_PER_FOLDER = 15;

/** The end of a Compute Engine operation's name, by which a zone's operations sort in time. */
export const operationSuffix = ({ at, id }: Pick<Operation, 'at' | 'id'>): string => `${at}-${id}`;

const zonePathOf = (target: string): string => target.split('/', 4).join('/');

const keyOf = (operation: Operation): string =>
  operation.cloud === 'gce' ? `${zonePathOf(operation.target)}/${operationSuffix(operation)}` : operation.id;

export function newOperation(world: World, facts: Omit<Operation, 'id' | 'at'>): Operation {
  // It leads the id, so that one target's operations of one instant keep their order.
  const turn = world.count(facts.targetId);
  const { seed, now } = world.state;
  const question = `operation ${facts.targetId} ${turn}`;
  if (facts.cloud === 'gce') {
    const id = `1${String(turn % 1e6).padStart(6, '0')}${numericId(seed, question).slice(-12)}`;
    return { ...facts, id, at: now };
  }
  const id = textId(seed, question);
  world.operationsByTarget.put(`${facts.targetId}/${sortable(turn)}`, id);
  return { ...facts, id, at: now };
}

export function saveOperation(world: World, operation: Operation): void {
  world.operations.put(keyOf(operation), operation);
}

function finish(world: World, faults: Faults, operation: Operation, change: Change): void {
  if (chance(world.state.seed, `failure ${operation.id}`) < (faults.failedOperationRate ?? 0)) {
    operation.error = 'Internal error. Please try again.';
    return;
  }
  change.apply();
  operation.response = change.response?.();
}

/** Carries out a write, or begins to if operations are slow. */
export function operate(
  world: World,
  cloud: CloudApi,
  faults: Faults,
  input: Input,
  plan: () => Change,
): Operation {
  const requestKey = cloud.requestKey(input);
  const firstKey = requestKey && world.requestKeys.get(requestKey);
  const first = firstKey && world.operations.get(firstKey);
  if (first) return first;

  const change = plan();
  const { type, target, targetId, folder } = change;
  const operation = newOperation(world, { cloud: cloud.name, type, target, targetId });
  const { operationMs = 0 } = faults;
  if (operationMs === 0) finish(world, faults, operation, change);
  else {
    if (
      folder &&
      world.running.rows().filter((other) => other.folder === folder).length >= OPERATIONS_PER_FOLDER
    ) {
      throw new ApiError('rate-limit', 'The limit on maximum number of active operations has exceeded.');
    }
    const { method, url, body } = input.call;
    operation.pending = { call: { method, url, body }, dueAt: Date.now() + operationMs };
    world.running.put(`${sortable(operation.pending.dueAt)}/${sortable(world.count('slow operation'))}`, {
      key: keyOf(operation),
      folder,
    });
  }
  saveOperation(world, operation);
  if (requestKey) world.requestKeys.put(requestKey, keyOf(operation));
  return operation;
}

/** The real time at which the first running operation takes effect, or infinity. */
export function nextOperationDue(world: World): number {
  const [first] = world.running.entries();
  return first ? parseInt(first[0], 10) : Infinity;
}

/** Finishes the slow operations whose time has come. Each is judged again, since the world has moved on. */
export function finishOverdue(world: World, plan: (call: Input['call']) => Change): void {
  for (const [place, { key }] of [...world.running.entries()]) {
    const { pending, ...operation } = world.operations.get(key) as Operation;
    if (!pending || pending.dueAt > Date.now()) return;
    try {
      finish(world, world.state.faults, operation, plan(pending.call));
    } catch (error) {
      if (!(error instanceof HostwardError)) throw error;
      operation.error = error.message;
    }
    saveOperation(world, operation);
    world.running.remove(place);
  }
}
