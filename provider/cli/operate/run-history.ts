import { nameOf } from '../../operate/cloud';
import { findVm } from '../../operate/find-vm';
import { historyOf } from '../../operate/history';
import { HostwardError } from '../../policy/errors';
import { printJson, printTable } from '../print';
import { subjectOf, tell, withBackend } from './connect';
import type { OperateFlags } from './options';

export interface HistoryFlags extends OperateFlags {
  timeline?: boolean;
}

export function runHistory(reference: string, flags: HistoryFlags): Promise<void> {
  return withBackend(flags, async (backend) => {
    const { control } = backend;
    if (flags.timeline && !control)
      throw new HostwardError('Only a simulator has a timeline. Leave out --timeline.');
    const target = await findVm(backend, reference, flags);
    const events = await (flags.timeline && control
      ? control.timeline(target.vm.id)
      : historyOf(target, control));
    const notes = flags.timeline
      ? []
      : [
          target.cloud.maintenance.blindSpot,
          ...(control ? ['Add --timeline for all that the simulator knows.'] : []),
        ];

    if (flags.format === 'json') {
      printJson({ ...subjectOf(backend, target), events, notes });
      return;
    }
    const rows = events.map(({ time, kind, message }) => [time, kind, message]);
    if (rows.length > 0) printTable(['TIME', 'EVENT', 'DETAIL'], rows);
    else tell(flags, `No host events are reported for ${nameOf(target.vm)}.`);
    for (const note of notes) tell(flags, note);
  });
}
