import { InvalidArgumentError, Option } from 'commander';
import { HostwardError } from '../../policy/errors';
import type { SimulatorControl } from '../../simulator/control/client';
import { simulatorOption } from '../options';

const DEFAULT_DIRECTORY = '.hostward';

export interface SimOptions {
  simulator: string;
  format?: 'text' | 'json';
  seed?: number;
}

export const locationOption = (): Option =>
  simulatorOption()
    .default(DEFAULT_DIRECTORY)
    .argParser((text) => text.trim() || DEFAULT_DIRECTORY);

/** Reads an option's number, from 0 to `largest`. */
export function numberUpTo(largest: number, { whole = true } = {}): (text: string) => number {
  return (text) => {
    if ((whole ? /^\d+$/ : /^\d*\.?\d+$/).test(text) && Number(text) <= largest) return Number(text);
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from 0 to ${largest}.`);
  };
}

export const seedOption = (): Option =>
  new Option('--seed <n>', 'decides all chance in a new simulator (default: 1)').argParser(
    numberUpTo(2 ** 32),
  );

/** Loads the simulator only now, when a command runs. */
export async function connect(
  { simulator, seed }: SimOptions,
  { create = false } = {},
): Promise<SimulatorControl> {
  const backend = new (await import('../../backend')).Backend({ simulator });
  if (create) backend.create(seed);
  const control = backend.control as SimulatorControl;
  if (seed === undefined || (await control.clock()).seed === seed) return control;
  throw new HostwardError('This simulator has another seed. Give --seed to "hostward sim serve".');
}
