import { roughDuration } from '../../../policy/duration';
import type { TimelineEntry } from '../../control/contract';
import { element } from './dom';
import { dateAndTime, secondsBetween } from './words';

const MOST_STAGES = 5;
const MOST_ENTRIES = 200;

/** The entries at which the phase changed, since the VM last left its ordinary running. */
function lastEvent(timeline: readonly TimelineEntry[]): TimelineEntry[] {
  const changes = timeline.filter(({ phase }, index) => phase !== (timeline[index - 1]?.phase ?? 'running'));
  const start = changes.slice(0, -1).findLastIndex(({ phase }) => phase === 'running') + 1;
  return changes.slice(start).slice(-MOST_STAGES);
}

/** The stages of the last event, side by side. A log scale keeps seconds visible beside hours. */
export function stageBar(timeline: readonly TimelineEntry[], now: string): HTMLElement {
  const stages = lastEvent(timeline).map(({ phase, time }, index, all) => {
    if (phase === 'running') return element('li', 'phase running', 'back');
    const seconds = secondsBetween(time, all[index + 1]?.time ?? now);
    const stage = element('li', `phase ${phase}`, seconds > 0 ? `${phase} ${roughDuration(seconds)}` : phase);
    stage.style.flexGrow = String(Math.log2(2 + seconds));
    return stage;
  });
  return element('ol', 'stages', ...stages);
}

/** Newest first. */
export function entryList(timeline: readonly TimelineEntry[]): HTMLElement {
  const items = timeline
    .slice(-MOST_ENTRIES)
    .map(({ time, phase, message }) =>
      element('li', phase, element('time', 'muted', dateAndTime(time)), element('div', '', message)),
    );
  return element('ol', 'entries', ...items.reverse());
}
