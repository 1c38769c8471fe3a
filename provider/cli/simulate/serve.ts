import type { Command } from 'commander';
import { examples, formatOption } from '../options';
import { locationOption, numberUpTo, seedOption } from './options';
import type { ServeOptions } from './run-server';

export function addServe(sim: Command): void {
  sim
    .command('serve')
    .description("serve both clouds' APIs and the page on loopback, and print the URL")
    .option('--port <n>', 'the port, or 0 for any free one', numberUpTo(65_535), 8790)
    .option('--latency <ms>', "delay each answer of the clouds' APIs", numberUpTo(600_000), 0)
    .option(
      '--speed <x>',
      'run the clock at this multiple of real time',
      numberUpTo(1e6, { whole: false }),
      0,
    )
    .addOption(seedOption())
    .addOption(locationOption())
    .addOption(formatOption())
    .addHelpText('after', examples('hostward sim serve', 'hostward sim serve --port 0 --speed 60'))
    .action(async (options: ServeOptions) => (await import('./run-server')).runServer(options));
}
