/** Maintenance that lies ahead: its schedule, its announcement and its Yandex Cloud task. */
import { DAY, HOUR } from '../../policy/duration';
import { SHORTEST_NODE_CYCLE_DAYS } from '../../policy/gce/outcome';
import { chance, textId } from './chance';
import { gceMachineOf, outcomeOf } from './judgement';
import type { Task, Upcoming, Vm } from './records';
import { email, systemEvent } from './reports';
import { SECOND, timestamp, type World } from './world';

const DAY_MS = DAY * SECOND;
const LONGEST_POSTPONEMENT_MS = 7 * DAY_MS;
/** Counted from the next midnight, and with the hour of the day on top, these make 4 to 6 weeks. */
const NODE_CYCLE_DAYS = { fewest: SHORTEST_NODE_CYCLE_DAYS, most: 40 };

export function changeTask(world: World, { upcoming }: Vm, change: Partial<Task>): void {
  const task = upcoming?.taskId && world.tasks.get(upcoming.taskId);
  if (task) world.tasks.put(task.id, { ...task, ...change });
}

export function announce(world: World, vm: Vm, upcoming: Upcoming): void {
  const { seed, now } = world.state;
  const { startAt, latestStartAt } = upcoming;
  Object.assign(upcoming, { announced: true, announceAt: undefined });
  if (vm.cloud === 'yandex') {
    const id = (upcoming.taskId = textId(seed, `${vm.uid} ${vm.entries} task`));
    world.tasks.put(id, {
      id,
      vmId: vm.id,
      folderId: vm.scope,
      status: 'SCHEDULED',
      createdAt: now,
      startAt,
      latestStartAt,
    });
    email(
      world,
      vm,
      `Planned maintenance of ${vm.name}`,
      `The VM restarts at ${timestamp(startAt)}. Its task is ${id}.`,
    );
  }
  systemEvent(world, vm, 'upcomingMaintenance');
  const how = vm.cloud === 'yandex' ? ', by e-mail and as a task' : '';
  world.note(vm, 'announced', `Maintenance is announced for ${timestamp(startAt)}${how}.`);
}

/** Plans maintenance, and announces it now or later if the VM is promised that. */
export function schedule(world: World, vm: Vm, startAt: number): void {
  const { advanceNoticeDays } = outcomeOf(world, vm).maintenance;
  const upcoming: Upcoming = {
    startAt,
    latestStartAt: startAt + (vm.cloud === 'yandex' ? LONGEST_POSTPONEMENT_MS : 0),
    announceAt: advanceNoticeDays > 0 ? startAt - advanceNoticeDays * DAY_MS : undefined,
  };
  vm.upcoming = upcoming;
  if (upcoming.announceAt !== undefined && upcoming.announceAt <= world.state.now)
    announce(world, vm, upcoming);
}

/** `earliest`, or the next start of the window of the VM's node group if that has one. */
export function inWindow(world: World, vm: Vm, earliest: number): number {
  const start = gceMachineOf(world, vm)?.nodeGroup?.windowStartTime;
  if (start === undefined) return earliest;
  const offset = parseInt(start, 10) * HOUR * SECOND;
  return Math.ceil((earliest - offset) / DAY_MS) * DAY_MS + offset;
}

/** Gives a sole-tenant VM the next maintenance of its node group, in the group's window if it has one. */
export function scheduleNodeMaintenance(world: World, vm: Vm): void {
  if (vm.cloud !== 'gce' || !vm.machine.soleTenant || vm.upcoming) return;
  const { nodeGroup, nodeGroupName = '' } = gceMachineOf(world, vm) ?? {};
  const midnight = (Math.floor(world.state.now / DAY_MS) + 1) * DAY_MS;
  const roll = (question: string, sides: number): number =>
    Math.floor(chance(world.state.seed, `${vm.zone} ${nodeGroupName} ${midnight} ${question}`) * sides);
  const days = NODE_CYCLE_DAYS.fewest + roll('day', NODE_CYCLE_DAYS.most - NODE_CYCLE_DAYS.fewest + 1);
  const hour = nodeGroup?.windowStartTime ? 0 : roll('hour', 24);
  schedule(world, vm, inWindow(world, vm, midnight + days * DAY_MS + hour * HOUR * SECOND));
}

/** For maintenance that is over, or whose host the VM has left. */
export function closeUpcoming(world: World, vm: Vm): void {
  changeTask(world, vm, {
    status: vm.upcoming?.started ? 'SUCCEEDED' : 'CANCELLED',
    endedAt: world.state.now,
  });
  vm.upcoming = undefined;
}
