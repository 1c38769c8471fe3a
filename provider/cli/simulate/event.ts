import type { Command } from 'commander';
import { HostwardError } from '../../policy/errors';
import { EVENT_KINDS, type EventKind } from '../../simulator/control/contract';
import { examples, formatOption } from '../options';
import { printable, printJson } from '../print';
import { printHappenings } from './happenings';
import { connect, locationOption, type SimOptions } from './options';

const MOST_SKIPS_NAMED = 10;

async function run(
  first: string | undefined,
  second: string | undefined,
  options: SimOptions & { all?: boolean },
): Promise<void> {
  const [vm, kind] = options.all ? [second, first] : [first, second];
  if (kind === undefined || (options.all && vm !== undefined)) {
    throw new HostwardError(
      'Give a VM and an event, or --all and an event, as in "hostward sim event web maintenance".',
    );
  }
  const control = await connect(options);
  const fired = await (vm === undefined
    ? control.fireAll(kind as EventKind)
    : control.fire(vm, kind as EventKind));
  if (options.format === 'json') {
    printJson(fired);
    return;
  }
  const { hit, skipped } = fired;
  console.log(`${kind} reached ${hit} of ${hit + skipped.length}.`);
  for (const { name, reason } of skipped.slice(0, MOST_SKIPS_NAMED))
    console.log(printable(`Skipped: ${name} ${reason}.`));
  printHappenings(fired);
}

export function addEvent(sim: Command): void {
  sim
    .command('event')
    .description('start a host event')
    .usage('[options] <vm | --all> <kind>')
    .argument('[vm]', 'its id, or its name where that is unique')
    .argument('[kind]', EVENT_KINDS.join(', '))
    .option('--all', 'hit every VM')
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples('hostward sim event web maintenance', 'hostward sim event --all host-error'),
    )
    .action(run);
}
