import { HostwardError } from '../../policy/errors';
import { spellFields } from '../../policy/field';
import { GCE } from '../../policy/gce/model';
import { quote } from '../../policy/text';
import { ApiError } from '../api/errors';
import { gceStatus } from '../gce/render';
import { findingsOf, readVm } from '../world/judgement';
import type { StoredEntry, Vm } from '../world/records';
import { dueAt, timestamp, type World } from '../world/world';
import { YANDEX_STATUS } from '../yandex/render';
import type { Advanced, Clock, TimelineEntry, VmView } from './contract';

const PLAIN_NAME = /^[-\w]{1,63}$/;
const MOST_IDS_NAMED = 5;

const optionalTime = (at: number | undefined): string | undefined =>
  at === undefined ? undefined : timestamp(at);

function idsOf(world: World, reference: string): string[] {
  if (reference.includes('/')) return [GCE.parseVmId(reference)];
  if (!PLAIN_NAME.test(reference)) return [];
  return world.vms.get(reference) ? [reference] : world.names.rows(`${reference}/`);
}

/** The VM that an id, a link or a unique name stands for. */
export function findVm(world: World, reference: string): Vm {
  const ids = idsOf(world, reference.trim());
  if (ids.length > 1) {
    throw new HostwardError(
      `${ids.length} VMs are named ${quote(reference)}. Give an id: ${ids.slice(0, MOST_IDS_NAMED).join(', ')}.`,
    );
  }
  const vm = ids[0] === undefined ? undefined : world.vms.get(ids[0]);
  if (!vm)
    throw new ApiError(
      'not-found',
      `The simulator has no VM ${quote(reference)}. "hostward sim list" shows those it has.`,
    );
  return vm;
}

export function viewOf(world: World, vm: Vm): VmView {
  const { cloud, id, uid, name, scope, zone, phase, upcoming } = vm;
  const reading = readVm(world, vm);
  const { model, machine, policy } = reading;
  return {
    ...{ cloud, id, uid, name, scope, zone, phase },
    host: vm.host,
    machine: model.describe(machine),
    labels: world.whole(vm).instance.labels ?? {},
    status: vm.cloud === 'gce' ? gceStatus(vm) : YANDEX_STATUS[phase],
    policy: spellFields(model.fields, policy),
    outcome: model.outcome(machine, policy),
    findings: findingsOf(reading),
    maintenanceEvent: vm.notice ?? 'NONE',
    upcoming: upcoming?.announced ? timestamp(upcoming.startAt) : undefined,
    nextChange: optionalTime(dueAt(vm)),
  };
}

const viewOfEntry = ({ at, ...entry }: StoredEntry): TimelineEntry => ({ time: timestamp(at), ...entry });

export const timelineOf = (world: World, uid: string): TimelineEntry[] =>
  world.timelines.rows(`${uid}/`).flat().map(viewOfEntry);

/** The clock after a write, and what the write set off. */
export function aftermathOf(world: World): Advanced {
  const { first, count } = world.noted;
  const happened = first
    .toSorted(([, a], [, b]) => a.at - b.at)
    .map(([name, entry]) => ({ name, ...viewOfEntry(entry) }));
  return { ...clockOf(world), happened, unlisted: count - first.length };
}

export function clockOf(world: World): Clock {
  const { now, revision, seed, zonesDown } = world.state;
  const [first] = world.queue.entries();
  return {
    now: timestamp(now),
    revision,
    seed,
    zonesDown,
    nextChange: first && timestamp(parseInt(first[0], 10)),
  };
}
