import type { Input } from '../api/route';
import type { VmView } from '../control/contract';
import { clockOf, findVm, timelineOf, viewOf } from '../control/views';
import type { World } from '../world/world';
import { ROWS_PER_PAGE, type Group, type Overview } from './contract';

const ENTRIES_PER_ROW = 20;

interface IndexEntry {
  id: string;
  name: string;
  /** What a search looks in. */
  text: string;
  groups: Group[];
}

/** To search, page or move the clock changes no VM, and so need not judge the whole fleet again. */
const indexes = new WeakMap<World, { revision: number; entries: IndexEntry[] }>();

function entryOf({ id, name, scope, zone, machine, cloud, labels, phase, findings }: VmView): IndexEntry {
  const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  const text = [id, name, scope, zone, machine, cloud, ...pairs].join(' ').toLowerCase();
  return { id, name, text, groups: findings.length > 0 ? ['all', phase, 'findings'] : ['all', phase] };
}

function indexOf(world: World): IndexEntry[] {
  const { revision } = world.state;
  const kept = indexes.get(world);
  if (kept?.revision === revision) return kept.entries;
  const collator = new Intl.Collator('en', { numeric: true });
  const entries = Array.from(world.vms.entries(), ([, vm]) => entryOf(viewOf(world, vm)));
  entries.sort((one, other) => collator.compare(one.name, other.name));
  indexes.set(world, { revision, entries });
  return entries;
}

export function overviewOf(world: World, { query }: Input): Overview {
  const words = query.get('search')?.toLowerCase().match(/\S+/g) ?? [];
  const group = query.get('group') ?? 'all';
  const index = indexOf(world);
  const found = index.filter(({ text }) => words.every((word) => text.includes(word)));
  const counts: Overview['counts'] = {};
  for (const { groups } of found) for (const name of groups) counts[name] = (counts[name] ?? 0) + 1;

  const shown = found.filter(({ groups }) => groups.some((name) => name === group));
  const lastOffset = Math.floor((shown.length - 1) / ROWS_PER_PAGE) * ROWS_PER_PAGE;
  const offset = Math.max(0, Math.min(Number(query.get('offset')) || 0, lastOffset));
  const rows = shown.slice(offset, offset + ROWS_PER_PAGE).map(({ id }) => {
    const vm = viewOf(world, findVm(world, id));
    return { vm, timeline: timelineOf(world, vm.uid).slice(-ENTRIES_PER_ROW) };
  });
  return { ...clockOf(world), total: index.length, counts, offset, rows };
}
