import type { Group, Overview } from '../contract';
import { button, element, fill } from './dom';
import { count } from './words';

const LABELS: Record<Group, string> = {
  all: 'all',
  running: 'running',
  notice: 'notice',
  migrating: 'migrating',
  stopping: 'stopping',
  unresponsive: 'unresponsive',
  down: 'down',
  stopped: 'stopped',
  wiped: 'wiped',
  deleted: 'deleted',
  findings: 'with findings',
};

/** Adds the buttons that count the fleet and narrow it. Returns what updates them. */
export function groupButtons(
  parent: HTMLElement,
  onChoose: (group: Group) => void,
): (counts: Overview['counts'], chosen: Group) => void {
  const groups = Object.keys(LABELS) as Group[];
  const buttons = groups.map((group) => [group, button('', () => onChoose(group))] as const);
  parent.append(...buttons.map(([, control]) => control));
  return (counts, chosen) => {
    for (const [group, control] of buttons) {
      control.className = group;
      control.hidden = counts[group] === undefined && group !== chosen && group !== 'all';
      control.ariaPressed = String(group === chosen);
      fill(control, element('b', '', count(counts[group] ?? 0)), ` ${LABELS[group]}`);
    }
  };
}
