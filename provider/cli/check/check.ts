import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import type { CheckFlags } from './run-check';

export function addCheck(program: Command): void {
  program
    .command('check')
    .summary('judge the VMs of a plan, a state or a preview')
    .description(
      'Judges the maintenance settings of the VMs in a Terraform or OpenTofu plan or state, or a Pulumi preview or stack export. It needs no credentials and no network.',
    )
    .argument('<file>', 'the JSON, or - for standard input')
    .addOption(formatOption('sarif'))
    .option('--strict', 'also fail on warnings, and on what could not be judged')
    .option('--waivers <file>', 'YAML or JSON: for each address, the rules to waive and why')
    .addHelpText(
      'after',
      examples(
        'terraform plan -out plan.tfplan && terraform show -json plan.tfplan | hostward check -',
        'pulumi preview --json --show-sames | hostward check - --strict',
        'hostward check plan.json --waivers waivers.yaml --format sarif',
      ),
    )
    .action(async (file: string, options: CheckFlags) => {
      await (await import('./run-check')).runCheck(file, options);
    });
}
