import { InvalidArgumentError, type Command } from 'commander';
import { examples } from '../options';
import { cloudCommand } from './options';
import type { StatusFlags } from './run-status';

function addLabel(text: string, labels: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/.exec(text.trim()) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Give KEY=VALUE.');
  if (Object.hasOwn(labels, key)) throw new InvalidArgumentError('A VM has one value for each key.');
  return { ...labels, [key]: value };
}

const addZone = (zone: string, zones: string[] = []): string[] => [...zones, zone];

export function addStatus(program: Command): void {
  cloudCommand(program, 'status')
    .summary('show what maintenance would do to every VM')
    .description(
      'Shows every VM of a project or a folder with its policy, its outcome, its findings and its upcoming maintenance, and what would happen if every host were maintained tonight. Exits with 1 if it finds an error.',
    )
    .option('--label <key=value>', 'only VMs with this label; may be repeated', addLabel)
    .option('--zone <zone>', 'only VMs in this zone; may be repeated', addZone)
    .addHelpText(
      'after',
      examples(
        'hostward status --project my-project --label tier=web',
        'hostward status --folder b1g88tflru0ek1omtsu0 --format json',
        'hostward status --simulator .hostward --project demo --folder demo',
      ),
    )
    .action(async (flags: StatusFlags) => {
      await (await import('./run-status')).runStatus(flags);
    });
}
