import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import { printable, printJson } from '../print';
import { connect, locationOption, seedOption, type SimOptions } from './options';

async function run(file: string, options: SimOptions): Promise<void> {
  const fleet = await (await import('./fleet-file')).readFleetFile(file);
  const ids = await (await connect(options, { create: true })).load(fleet);
  const count = `${ids.length} VM${ids.length === 1 ? '' : 's'}`;
  if (options.format === 'json') printJson({ ids });
  else console.log(printable(`Loaded ${count} into the simulator at ${options.simulator}.`));
}

export function addLoad(sim: Command): void {
  sim
    .command('load')
    .description('add the VMs of a fleet file: all of them, or none')
    .argument('<file>', 'YAML or JSON, or - for standard input')
    .addOption(seedOption())
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText('after', examples('hostward sim load examples/fleet.yaml'))
    .action(run);
}
