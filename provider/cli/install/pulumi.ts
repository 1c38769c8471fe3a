import type { Command } from 'commander';
import { directoryOption, examples, formatOption } from '../options';

export interface InstallPulumiOptions {
  dir?: string;
  format: string;
}

export function addInstallPulumi(install: Command): void {
  install
    .command('pulumi')
    .description('put the plugin where Pulumi finds it')
    .addOption(directoryOption('a directory of plugins (default: plugins in $PULUMI_HOME, or in ~/.pulumi)'))
    .addOption(formatOption())
    .addHelpText('after', examples('hostward install pulumi', 'hostward install pulumi --dir ./plugins'))
    .action(async (options: InstallPulumiOptions) => {
      (await import('./pulumi-plugins')).installPulumi(options);
    });
}
