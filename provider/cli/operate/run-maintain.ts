import { clockOf } from '../../operate/clock';
import { outcomeOf } from '../../operate/disruption';
import { findVm } from '../../operate/find-vm';
import { maintain, parseTime, planMaintenance } from '../../operate/maintain';
import { printJson } from '../print';
import { subjectOf, tell, withBackend } from './connect';
import { requireConsent } from './consent';
import type { DisruptFlags } from './options';

export interface MaintainFlags extends DisruptFlags {
  at?: string;
}

export function runMaintain(reference: string, flags: MaintainFlags): Promise<void> {
  return withBackend(flags, async (backend) => {
    const time = flags.at === undefined ? undefined : parseTime(flags.at);
    const target = await findVm(backend, reference, flags);
    const plan = await planMaintenance(target, clockOf(backend), time);
    const when = plan.at === undefined ? 'now' : `at ${plan.at}`;
    await requireConsent(backend, target, `start its maintenance ${when}`, flags);

    tell(
      flags,
      `Asking ${target.cloud.model.title} to start it ${when}, in place of ${plan.upcoming.startTime ?? 'its own time'}.`,
    );
    await maintain(target, plan);
    if (flags.format === 'json') {
      const { upcoming: announced, at = 'now' } = plan;
      printJson({
        ...subjectOf(backend, target),
        start: at,
        announced,
        outcome: outcomeOf(target).maintenance,
      });
      return;
    }
    const next = backend.control
      ? '"hostward sim advance" moves the clock'
      : '"hostward history" shows its events';
    tell(flags, `The maintenance ${plan.at === undefined ? 'has started' : 'is rescheduled'}. ${next}.`);
  });
}
