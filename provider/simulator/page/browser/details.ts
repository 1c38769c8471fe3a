import { formatFinding } from '../../../policy/finding';
import type { TimelineEntry, VmView } from '../../control/contract';
import { byId, element, fill } from './dom';
import { entryList, stageBar } from './timeline';

function factsOf(vm: VmView): [name: string, value: unknown][] {
  const labels = Object.entries(vm.labels).map(([key, value]) => `${key}=${value}`);
  return [
    ...Object.entries(vm.policy),
    ['maintenance-event', vm.maintenanceEvent],
    ['status', vm.status],
    ['host', vm.host],
    ['labels', labels.join('\n') || 'none'],
    ['id', vm.id],
  ];
}

export function showDetails(vm: VmView, timeline: readonly TimelineEntry[], now: string): void {
  fill(byId('name'), vm.name || vm.id, ' ', element('span', `badge phase ${vm.phase}`, vm.phase));
  fill(
    byId('summary'),
    element('p', '', vm.outcome.summary),
    ...vm.findings.map((finding) => element('p', `finding ${finding.severity}`, formatFinding(finding))),
  );
  fill(byId('timeline'), stageBar(timeline, now), entryList(timeline));
  const facts = factsOf(vm).flatMap(([name, value]) => [
    element('dt', 'muted', name),
    element('dd', '', String(value)),
  ]);
  fill(byId('facts'), element('dl', '', ...facts));
}
