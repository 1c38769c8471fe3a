import type { Command } from 'commander';
import { examples } from '../options';
import { vmCommand, yesOption, type DisruptFlags } from './options';

export function addDrill(program: Command): void {
  vmCommand(program, 'drill')
    .summary('put a VM through a maintenance event, and follow it')
    .description(
      'Has the cloud simulate maintenance on a VM, follows the event and prints what happened. The VM really migrates, restarts or stops, so it says which and, on a real cloud, asks first. Exits with 1 if the VM did something else.',
    )
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples('hostward drill web --project my-project', 'hostward drill db --simulator .hostward'),
    )
    .action(async (vm: string, flags: DisruptFlags) => {
      await (await import('./run-drill')).runDrill(vm, flags);
    });
}
