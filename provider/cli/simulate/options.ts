import { InvalidArgumentError, Option } from 'commander';
import { simulatorOption } from '../options';

export const locationOption = (): Option => simulatorOption().default('.hostward');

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
