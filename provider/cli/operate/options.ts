import { Option, type Command } from 'commander';
import { formatOption, simulatorOption } from '../options';

export interface OperateFlags {
  project?: string;
  folder?: string;
  simulator?: string;
  format: 'text' | 'json';
}

export interface DisruptFlags extends OperateFlags {
  yes?: boolean;
}

export function cloudCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .option('--project <id>', 'a Compute Engine project')
    .option('--folder <id>', 'a Yandex Cloud folder')
    .addOption(simulatorOption())
    .addOption(formatOption());
}

export const vmCommand = (program: Command, name: string): Command =>
  cloudCommand(program, name).argument(
    '<vm>',
    'its id; or its name, in a simulator or with --project or --folder',
  );

export const yesOption = (): Option => new Option('-y, --yes', 'go ahead without asking');
