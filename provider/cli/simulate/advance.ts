import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import { printJson } from '../print';
import { printHappenings } from './happenings';
import { connect, locationOption, type SimOptions } from './options';

async function run(duration: string, options: SimOptions): Promise<void> {
  const advanced = await (await connect(options)).advance(duration);
  (options.format === 'json' ? printJson : printHappenings)(advanced);
}

export function addAdvance(sim: Command): void {
  sim
    .command('advance')
    .description('move the clock')
    .argument('<duration>', 'seconds, or a number with a unit: 90, 5m, 1h30m, 7d')
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText('after', examples('hostward sim advance 1h'))
    .action(run);
}
