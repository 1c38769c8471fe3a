import type { Command } from 'commander';
import { examples } from '../options';
import { vmCommand, yesOption } from './options';
import type { MaintainFlags } from './run-maintain';

export function addMaintain(program: Command): void {
  vmCommand(program, 'maintain')
    .summary("start a VM's pending maintenance now")
    .description(
      'Starts the maintenance that the cloud has announced for a VM. This disrupts the VM, so it says what will happen and, on a real cloud, asks first.',
    )
    .option('--at <time>', 'on Yandex Cloud: start it at this time, with its zone, and not now')
    .addOption(yesOption())
    .addHelpText(
      'after',
      examples(
        'hostward maintain projects/my-project/zones/us-central1-a/instances/trainer',
        'hostward maintain inference --folder b1g88tflru0ek1omtsu0 --at 2030-01-31T02:00Z --yes',
      ),
    )
    .action(async (vm: string, flags: MaintainFlags) => {
      await (await import('./run-maintain')).runMaintain(vm, flags);
    });
}
