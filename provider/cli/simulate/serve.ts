import type { Command } from 'commander';
import { examples } from '../options';
import { locationOption, numberUpTo, seedOption } from './options';

interface Options {
  simulator: string;
  port: number;
  latency: number;
  seed?: number;
}

async function run({ simulator: directory, port, latency, seed }: Options): Promise<void> {
  const { openSimulator } = await import('../../simulator/simulator');
  const { serve } = await import('../../simulator/server');
  const server = await serve(openSimulator(directory, { create: true, seed }), { port, latencyMs: latency });
  console.log(server.url);
}

export function addServe(sim: Command): void {
  sim
    .command('serve')
    .description("serve both clouds' APIs on loopback, and print the URL")
    .option('--port <n>', 'the port, or 0 for any free one', numberUpTo(65_535), 8790)
    .option('--latency <ms>', "delay each answer of the clouds' APIs", numberUpTo(600_000), 0)
    .addOption(seedOption())
    .addOption(locationOption())
    .addHelpText('after', examples('hostward sim serve --port 8790'))
    .action(run);
}
