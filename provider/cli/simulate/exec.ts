import { Option, type Command } from 'commander';
import { NOTHING_PENDING } from '../../simulator/metadata/nothing-pending';
import type { MetadataOptions } from '../../simulator/metadata/server';
import { examples } from '../options';
import { connect, locationOption, type SimOptions } from './options';

async function run(
  vm: string,
  command: [string, ...string[]],
  options: SimOptions & MetadataOptions,
): Promise<void> {
  const { runInside } = await import('./run-inside');
  process.exitCode = await runInside(await connect(options), vm, command, options);
}

export function addExec(sim: Command): void {
  sim
    .command('exec')
    .description("run a command as if inside a VM: GCE_METADATA_HOST names that VM's metadata service")
    .usage('[options] <vm> -- <command...>')
    .argument('<vm>', 'its id, or its name where that is unique')
    .argument('<command...>', 'the program and its arguments; its exit code is passed on')
    .addOption(
      new Option('--nothing-pending <form>', 'how upcoming-maintenance says that there is none')
        .choices(Object.keys(NOTHING_PENDING))
        .default('none'),
    )
    .addOption(locationOption())
    .addHelpText('after', examples('hostward sim exec web -- hostward watch --on-migrate ./drain.sh'))
    .action(run);
}
