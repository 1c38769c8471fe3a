import { clockOf } from '../../operate/clock';
import { nameOf } from '../../operate/cloud';
import { drill, patienceSeconds, planDrill, type DrillReport } from '../../operate/drill';
import { findVm } from '../../operate/find-vm';
import { roughDuration } from '../../policy/duration';
import { EXIT } from '../exit';
import { printJson } from '../print';
import { subjectOf, tell, withBackend } from './connect';
import { requireConsent } from './consent';
import type { DisruptFlags } from './options';

const KIND_WIDTH = 'simulation'.length;

const DEEDS: Record<DrillReport['observed'], string> = {
  migrate: 'migrated live',
  restart: 'restarted',
  stop: 'stayed stopped',
  delete: 'was deleted',
  unknown: 'had not come through the event',
};

function verdictOf(name: string, { expected, observed, inferred, passed, seconds }: DrillReport): string {
  const deed = inferred ? 'kept running, which is all that this cloud shows of a migration' : DEEDS[observed];
  const judgement = passed
    ? 'That is as expected.'
    : `It was expected to ${expected === 'delete' ? 'be deleted' : expected}.`;
  return `${name} ${deed}. ${judgement} The drill took ${roughDuration(seconds)}.`;
}

export function runDrill(reference: string, flags: DisruptFlags): Promise<void> {
  return withBackend(flags, async (backend) => {
    const target = await findVm(backend, reference, flags);
    planDrill(target);
    await requireConsent(backend, target, 'put it through maintenance now', flags);

    const limit = roughDuration(patienceSeconds(target));
    tell(
      flags,
      `Following the event for up to ${limit}${backend.control ? ", by moving the simulator's clock" : ''}.`,
    );
    const report = await drill(target, clockOf(backend), ({ time, kind, message }) =>
      tell(flags, `  ${time}  ${kind.padEnd(KIND_WIDTH)}  ${message}`),
    );
    if (flags.format === 'json') printJson({ ...subjectOf(backend, target), ...report });
    else tell(flags, verdictOf(nameOf(target.vm), report));
    if (!report.passed) process.exitCode = EXIT.foundErrors;
  });
}
