import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import { printJson, printTable } from '../print';
import { connect, locationOption, type SimOptions } from './options';

async function run(options: SimOptions): Promise<void> {
  const vms = await (await connect(options)).vms();
  if (options.format === 'json') printJson({ vms });
  else {
    printTable(
      ['NAME', 'MACHINE', 'STATE', 'AT MAINTENANCE', 'ID'],
      vms.map(({ name, machine, phase, outcome, id }) => [
        name,
        machine,
        phase,
        outcome.maintenance.action,
        id,
      ]),
    );
  }
}

export function addList(sim: Command): void {
  sim
    .command('list')
    .description('show every simulated VM, of both clouds')
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText('after', examples('hostward sim list --format json'))
    .action(run);
}
