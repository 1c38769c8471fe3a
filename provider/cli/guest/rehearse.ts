import { Option, type Command } from 'commander';
import { REHEARSED_EVENTS } from '../../guest/rehearse/result';
import { addMachineFlags } from '../machine-flags';
import { examples, formatOption } from '../options';

export function addRehearse(program: Command): void {
  const command = program
    .command('rehearse')
    .description('put a program through a host event, and say whether it got out in time')
    .usage('--machine <machine> [options] -- <command...>')
    .argument('<command...>', 'the program and its arguments; GCE_METADATA_HOST names its metadata service')
    .requiredOption('--machine <machine>', 'a machine type or a platform');
  addMachineFlags(command)
    .addOption(
      new Option('--event <kind>', 'what happens to the VM').choices(REHEARSED_EVENTS).default('maintenance'),
    )
    .option('--warm-up <duration>', 'how long the program may take to start watching', '5s')
    .option(
      '--idle <duration>',
      'skip the rest of a notice after this much idleness (default: 10s; 60s before a Yandex Cloud stop)',
    )
    .option('--max-wait <duration>', 'skip it after this long even if the program is at work', '5m')
    .option('--shutdown-timeout <duration>', 'allow less time after SIGTERM than the cloud does')
    .option('--strict', 'fail on warnings too, such as a missed notice')
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'hostward rehearse --machine a2-highgpu-1g -- python train.py',
        'hostward rehearse --machine standard-v3 --policy restart --grace 60s -- ./server',
      ),
    )
    .action(async (words: string[]) => (await import('./run-rehearse')).runRehearse(words, command.opts()));
}
