import type { Command } from 'commander';
import { directoryOption, examples, formatOption } from '../options';

export interface InstallTerraformOptions {
  dir?: string;
  format: string;
}

export function addInstallTerraform(install: Command): void {
  install
    .command('terraform')
    .description('put the provider where Terraform and OpenTofu find it')
    .addOption(
      directoryOption('a filesystem mirror (default: ~/.terraform.d/plugins, which both engines search)'),
    )
    .addOption(formatOption())
    .addHelpText(
      'after',
      examples('hostward install terraform', 'hostward install terraform --dir ./terraform.d/plugins'),
    )
    .action(async (options: InstallTerraformOptions) => {
      (await import('./terraform-mirror')).installTerraform(options);
    });
}
