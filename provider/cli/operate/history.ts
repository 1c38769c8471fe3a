import type { Command } from 'commander';
import { examples } from '../options';
import { vmCommand } from './options';
import type { HistoryFlags } from './run-history';

export function addHistory(program: Command): void {
  vmCommand(program, 'history')
    .summary("show a VM's host events")
    .description(
      "Shows the migrations, restarts, failures and announcements that the cloud's API reports for a VM.",
    )
    .option('--timeline', "in a simulator: show every step, with those that no cloud's API reports")
    .addHelpText(
      'after',
      examples(
        'hostward history web --project my-project',
        'hostward history db --simulator .hostward --timeline',
      ),
    )
    .action(async (vm: string, flags: HistoryFlags) => {
      await (await import('./run-history')).runHistory(vm, flags);
    });
}
