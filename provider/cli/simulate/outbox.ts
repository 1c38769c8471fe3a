import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import { printJson, printTable } from '../print';
import { connect, locationOption, type SimOptions } from './options';

async function run(options: SimOptions): Promise<void> {
  const emails = await (await connect(options)).outbox();
  if (options.format === 'json') printJson({ emails });
  else if (emails.length === 0) console.log('No e-mail was sent.');
  else
    printTable(
      ['TIME', 'SUBJECT', 'TEXT'],
      emails.map(({ time, subject, body }) => [time, subject, body]),
    );
}

export function addOutbox(sim: Command): void {
  sim
    .command('outbox')
    .description('show the e-mails that the simulated Yandex Cloud has sent')
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText('after', examples('hostward sim outbox'))
    .action(run);
}
