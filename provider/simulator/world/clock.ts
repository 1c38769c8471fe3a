import { DAY, formatDuration } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import type { Vm } from './records';
import { beginMaintenance, takeStep } from './steps';
import { announce } from './upcoming';
import { dueAt, SECOND, type World } from './world';

const LONGEST_ADVANCE_DAYS = 366;

function runUntil(world: World, vm: Vm, end: number): void {
  for (let at = dueAt(vm); at !== undefined && at <= end; at = dueAt(vm)) {
    world.state.now = Math.max(world.state.now, at);
    if (vm.next) takeStep(world, vm, vm.next);
    else if (vm.upcoming?.announceAt === undefined) beginMaintenance(world, vm);
    else announce(world, vm, vm.upcoming);
  }
}

/** No VM's history depends on another's, so each is taken all the way at once, and saved once. */
export function advance(world: World, seconds: number): void {
  if (seconds > LONGEST_ADVANCE_DAYS * DAY) {
    throw new HostwardError(
      `The clock moves at most ${LONGEST_ADVANCE_DAYS}d at a time, not ${formatDuration(seconds)}.`,
    );
  }
  const start = world.state.now;
  const end = start + Math.round(seconds * SECOND);
  const due: string[] = [];
  for (const [key, id] of world.queue.entries()) {
    if (parseInt(key, 10) > end) break;
    due.push(id);
  }
  for (const id of due) {
    const vm = world.vms.get(id) as Vm;
    world.state.now = start;
    runUntil(world, vm, end);
    world.save(vm);
  }
  world.state.now = end;
}
