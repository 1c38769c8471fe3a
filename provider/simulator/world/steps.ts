/**
 * A host event, step by step. What happens and the longest that it may take come from `outcome`; the
 * seed picks the times that are the cloud's own to choose. Callers save the VM.
 */
import { formatDuration, HOUR, MINUTE } from '../../policy/duration';
import { isSpot } from '../../policy/gce/machine';
import { nodeDownSeconds } from '../../policy/gce/outcome';
import { restartsOnSameHost } from '../../policy/gce/traits';
import type { EventOutcome } from '../../policy/outcome';
import type { EntryKind, Phase } from '../control/contract';
import { anotherHost } from './hosts';
import { gceMachineOf, outcomeOf } from './judgement';
import type { Cause, Next, Vm } from './records';
import { email, systemEvent } from './reports';
import { changeTask, closeUpcoming, scheduleNodeMaintenance } from './upcoming';
import { SECOND, type World } from './world';

type Range = readonly [fewest: number, most: number];
type Fate = NonNullable<Next['fate']>;

const SECONDS = {
  migration: { gce: [5, 20], yandex: [2, 2] },
  boot: { gce: [20, MINUTE], yandex: [10, 10] },
  bootAfterHostError: { usual: [30, 3 * MINUTE], slow: [3 * MINUTE, 5.5 * MINUTE] },
  localSsdRecovery: { maintenance: [30 * MINUTE, 4 * HOUR], hostError: [MINUTE, 90 * MINUTE] },
} as const satisfies Record<string, Record<string, Range>>;

const SLOW_BOOT_ONE_IN = 10;
const WIPE_SECONDS = 12 * HOUR;

/** Sets the next step. One that takes no time is taken at once. */
function after(world: World, vm: Vm, seconds: number, next: Omit<Next, 'at'>): void {
  vm.next = { ...next, at: world.state.now + Math.round(seconds * SECOND) };
  if (seconds === 0) takeStep(world, vm, vm.next);
}

/** Ends whatever event the VM is in. Maintenance that lies ahead stays only while the VM runs on where it was. */
export function comeToRest(world: World, vm: Vm, phase: Phase, kind: EntryKind, message: string): void {
  Object.assign(vm, { phase, next: undefined, notice: undefined, watching: undefined });
  if (phase !== 'running' || vm.upcoming?.started) closeUpcoming(world, vm);
  world.note(vm, kind, message);
  if (phase === 'running') scheduleNodeMaintenance(world, vm);
}

function leaveHost(world: World, vm: Vm): void {
  vm.host = anotherHost(world, vm);
  closeUpcoming(world, vm);
}

export function loseLocalSsd(world: World, vm: Vm): void {
  world.note(vm, 'local-ssd-lost', 'Its local SSD data is lost. Its network disks keep theirs.');
}

const isPreemption = (vm: Vm): boolean => vm.cloud === 'gce' && isSpot(vm.machine);

/** Compute Engine tells of a preemption in a key of its own. */
export function showNotice(vm: Vm, { action, noticeSeconds }: EventOutcome): void {
  const value = action === 'migrate' ? 'MIGRATE_ON_HOST_MAINTENANCE' : 'TERMINATE_ON_HOST_MAINTENANCE';
  if (isPreemption(vm)) vm.preempted = true;
  else vm.notice = noticeSeconds > 0 ? value : undefined;
}

export function beginMaintenance(world: World, vm: Vm): void {
  const outcome = outcomeOf(world, vm).maintenance;
  if (vm.upcoming) vm.upcoming.started = true;
  changeTask(world, vm, { status: 'RUNNING', startedAt: world.state.now });
  showNotice(vm, outcome);
  if (outcome.noticeSeconds === 0) move(world, vm, outcome, ' There was no notice.');
  else if (vm.cloud === 'gce' && outcome.action === 'migrate' && !vm.watching) {
    move(world, vm, outcome, ' There was no notice, since the VM had not read maintenance-event.');
  } else {
    vm.phase = 'notice';
    const shown = vm.notice ? `maintenance-event is ${vm.notice}` : 'preempted is TRUE';
    world.note(vm, 'notice', `${shown}, with ${formatDuration(outcome.noticeSeconds)} to go.`);
    after(world, vm, outcome.noticeSeconds, { step: 'move', cause: 'maintenance' });
  }
}

function move(world: World, vm: Vm, outcome: EventOutcome, remark = ''): void {
  const { action, shutdownSeconds, localSsd, localSsdRecoverySeconds } = outcome;
  const next = { cause: 'maintenance', fate: { action, localSsd, localSsdRecoverySeconds } } as const;
  if (action === 'migrate') {
    vm.phase = 'migrating';
    world.note(vm, 'migrating', `Live migration begins, and slows the VM for a moment.${remark}`);
    after(world, vm, world.roll(vm, 'migration', SECONDS.migration[vm.cloud]), { ...next, step: 'arrive' });
    return;
  }
  vm.phase = 'stopping';
  if (shutdownSeconds > 0) {
    world.note(
      vm,
      'power-off',
      `Soft power-off, to be forced in ${formatDuration(shutdownSeconds)}.${remark}`,
    );
  }
  after(world, vm, shutdownSeconds, { ...next, step: 'halt' });
}

function arrive(world: World, vm: Vm, { fate }: Next): void {
  leaveHost(world, vm);
  systemEvent(world, vm, 'migrateOnHostMaintenance');
  comeToRest(world, vm, 'running', 'migrated', 'Runs on another host, and never stopped.');
  if (fate?.localSsd === 'kept') world.note(vm, 'local-ssd-kept', 'Its local SSD data moved with it.');
}

/** Takes the VM down, for good or until it restarts. */
function goDown(world: World, vm: Vm, cause: Cause, fate: Fate, kind: EntryKind, what: string): void {
  if (fate.action !== 'restart') {
    const isDeleted = fate.action === 'delete';
    comeToRest(
      world,
      vm,
      isDeleted ? 'deleted' : 'stopped',
      kind,
      `${what} It ${isDeleted ? 'is deleted' : 'stays stopped'}.`,
    );
    if (fate.localSsd === 'none') return;
    if (vm.cloud === 'yandex' && cause === 'maintenance')
      after(world, vm, WIPE_SECONDS, { step: 'wipe', cause });
    else loseLocalSsd(world, vm);
    return;
  }
  vm.phase = 'down';
  world.note(vm, kind, `${what} It will restart by itself.`);
  const machine = cause === 'maintenance' ? gceMachineOf(world, vm) : undefined;
  const nodeDown = machine ? nodeDownSeconds(machine) : 0;
  const needed = nodeDown || world.roll(vm, 'recovery', SECONDS.localSsdRecovery[cause]);
  const recovered = fate.localSsd === 'best-effort' && needed <= fate.localSsdRecoverySeconds;
  const waited = nodeDown || Math.min(needed, fate.localSsdRecoverySeconds);
  const gaveUpHost = fate.localSsd === 'best-effort' && !recovered && nodeDown === 0;
  const staysOnHost = recovered || (!!machine && restartsOnSameHost(machine) && !gaveUpHost);
  after(world, vm, waited, { step: 'recover', cause, fate, recovered, staysOnHost });
}

function halt(world: World, vm: Vm, { fate }: Next): void {
  const preempted = isPreemption(vm);
  systemEvent(world, vm, preempted ? 'preempted' : 'terminateOnHostMaintenance');
  const what = preempted ? 'Preempted for maintenance.' : 'Stopped for maintenance.';
  goDown(world, vm, 'maintenance', fate as Fate, preempted ? 'preempted' : 'terminated', what);
}

export function failHost(world: World, vm: Vm): void {
  const interrupted = vm.phase === 'migrating' || vm.notice?.startsWith('MIGRATE');
  vm.notice = undefined;
  systemEvent(world, vm, 'hostError');
  email(world, vm, `Failure of ${vm.name}`, 'The host of the VM failed. There could be no warning.');
  const what = interrupted ? 'Its host failed, which prevents the live migration.' : 'Its host failed.';
  const { action, localSsd, localSsdRecoverySeconds } = outcomeOf(world, vm).hostError;
  goDown(world, vm, 'hostError', { action, localSsd, localSsdRecoverySeconds }, 'host-error', what);
}

export function hang(world: World, vm: Vm): void {
  const { maxWaitSeconds, localSsdRecoverySeconds } = outcomeOf(world, vm).hostError;
  const seconds = maxWaitSeconds - localSsdRecoverySeconds;
  vm.phase = 'unresponsive';
  const when = seconds > 0 ? `after ${formatDuration(seconds)}` : 'at once';
  world.note(vm, 'unresponsive', `Stops responding, and counts as failed ${when}.`);
  after(world, vm, seconds, { step: 'fail', cause: 'hostError' });
}

function recover(world: World, vm: Vm, { cause, fate, recovered, staysOnHost }: Next): void {
  if (recovered) world.note(vm, 'local-ssd-kept', 'Its local SSD data is recovered in time.');
  else if (fate?.localSsd !== 'none') loseLocalSsd(world, vm);
  const isSlow = (): boolean => world.roll(vm, 'slow boot', [1, SLOW_BOOT_ONE_IN]) === 1;
  const range =
    cause === 'hostError' && vm.cloud === 'gce'
      ? SECONDS.bootAfterHostError[isSlow() ? 'slow' : 'usual']
      : SECONDS.boot[vm.cloud];
  after(world, vm, world.roll(vm, 'boot', range), { step: 'boot', cause, staysOnHost });
}

function boot(world: World, vm: Vm, { staysOnHost }: Next): void {
  if (!staysOnHost) leaveHost(world, vm);
  systemEvent(world, vm, 'automaticRestart');
  const where = staysOnHost ? 'the same host' : 'another host';
  comeToRest(
    world,
    vm,
    'running',
    'restarted',
    `Restarted on ${where}, with its network disks as they were.`,
  );
}

const STEPS: Record<Next['step'], (world: World, vm: Vm, next: Next) => void> = {
  move: (world, vm) => move(world, vm, outcomeOf(world, vm).maintenance),
  arrive,
  halt,
  fail: failHost,
  recover,
  boot,
  wipe(world, vm) {
    Object.assign(vm, { phase: 'wiped', next: undefined });
    loseLocalSsd(world, vm);
  },
};

export function takeStep(world: World, vm: Vm, next: Next): void {
  STEPS[next.step](world, vm, next);
}
