import type { Command } from 'commander';
import { addMachineFlags } from '../machine-flags';
import { examples, formatOption } from '../options';
import type { ExplainOptions } from './run-explain';

export function addExplain(program: Command): void {
  addMachineFlags(program.command('explain'))
    .summary('say what a machine allows, what happens to it and what to set')
    .description(
      'Says which maintenance policies a machine type or platform allows, what each does to the VM and with how much notice, and gives settings to paste.',
    )
    .argument('<machine>', 'a Compute Engine machine type or a Yandex Cloud platform')
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples(
        'hostward explain e2-medium --spot',
        'hostward explain n1-standard-8 --gpus 1 --policy migrate',
        'hostward explain gpu-standard-v3 --policy restart --grace 30m',
      ),
    )
    .action(async (machine: string, options: ExplainOptions) => {
      (await import('./run-explain')).runExplain(machine, options);
    });
}
