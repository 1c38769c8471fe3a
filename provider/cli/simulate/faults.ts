import type { Command } from 'commander';
import type { Faults } from '../../simulator/control/contract';
import { examples, formatOption } from '../options';
import { printJson } from '../print';
import { connect, locationOption, numberUpTo, type SimOptions } from './options';

const share = numberUpTo(1, { whole: false });
const milliseconds = numberUpTo(600_000);

async function run({ simulator, format, ...faults }: Omit<SimOptions, 'seed'> & Faults): Promise<void> {
  await (await connect({ simulator })).configure({ faults });
  const listed = Object.entries(faults).map(([name, value]) => `${name} ${value}`);
  if (format === 'json') printJson({ faults });
  else console.log(`Faults in force: ${listed.join(', ') || 'none'}.`);
}

export function addFaults(sim: Command): void {
  sim
    .command('faults')
    .description("replace the faults of the clouds' APIs; with no option, end them")
    .option('--latency-ms <ms>', 'delay each answer', milliseconds)
    .option('--rate-limit-rate <share>', 'throttle this share of requests, from 0 to 1', share)
    .option('--server-error-rate <share>', 'answer 503 to this share', share)
    .option('--drop-rate <share>', 'drop the connection of this share', share)
    .option('--operation-ms <ms>', 'let each operation run this long', milliseconds)
    .option('--failed-operation-rate <share>', 'fail this share of operations', share)
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples('hostward sim faults --drop-rate 0.1 --operation-ms 500', 'hostward sim faults'),
    )
    .action(run);
}
