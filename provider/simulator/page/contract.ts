import type { Clock, Phase, TimelineEntry, VmView } from '../control/contract';

export const ROWS_PER_PAGE = 50;

/** A part of the fleet that the page can be narrowed to. */
export type Group = 'all' | Phase | 'findings';

/** The answer to GET /sim/overview?search=&group=&offset=: one screenful, however large the fleet. */
export interface Overview extends Clock {
  total: number;
  /** Of the VMs that the search finds. */
  counts: Partial<Record<Group, number>>;
  /** Of the first row, which is moved back if the fleet has shrunk. */
  offset: number;
  rows: { vm: VmView; timeline: TimelineEntry[] }[];
}
