import type { Input } from '../api/route';
import type { VmView } from '../control/contract';
import { clockOf, timelineOf, viewOf } from '../control/views';
import type { World } from '../world/world';
import { ROWS_PER_PAGE, type Overview } from './contract';

const ENTRIES_PER_ROW = 20;

const groupsOf = ({ phase, findings }: VmView): (keyof Overview['counts'])[] =>
  findings.length > 0 ? ['all', phase, 'findings'] : ['all', phase];

function searchableText({ id, name, scope, zone, machine, cloud, labels }: VmView): string {
  const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  return [id, name, scope, zone, machine, cloud, ...pairs].join(' ').toLowerCase();
}

export function overviewOf(world: World, { query }: Input): Overview {
  const words = query.get('search')?.toLowerCase().match(/\S+/g) ?? [];
  const group = query.get('group') ?? 'all';
  const counts: Overview['counts'] = {};
  const shown: VmView[] = [];
  let total = 0;
  for (const [, record] of world.vms.entries()) {
    total += 1;
    const vm = viewOf(world, record);
    const text = searchableText(vm);
    if (!words.every((word) => text.includes(word))) continue;
    for (const name of groupsOf(vm)) {
      counts[name] = (counts[name] ?? 0) + 1;
      if (name === group) shown.push(vm);
    }
  }

  const collator = new Intl.Collator('en', { numeric: true });
  shown.sort((one, other) => collator.compare(one.name, other.name));
  const lastOffset = Math.floor((shown.length - 1) / ROWS_PER_PAGE) * ROWS_PER_PAGE;
  const offset = Math.max(0, Math.min(Number(query.get('offset')) || 0, lastOffset));
  const rows = shown
    .slice(offset, offset + ROWS_PER_PAGE)
    .map((vm) => ({ vm, timeline: timelineOf(world, vm.uid).slice(-ENTRIES_PER_ROW) }));
  return { ...clockOf(world), total, counts, offset, rows };
}
