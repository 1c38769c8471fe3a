import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { HostwardError, messageOf } from '../../policy/errors';
import { printable } from '../print';

const LARGEST_FILE_MIB = 16;
const LARGEST_FILE_BYTES = LARGEST_FILE_MIB * 2 ** 20;
const MOST_ALIASES = 100_000;

async function parse(file: string): Promise<unknown> {
  const bytes = await buffer(createReadStream(file, { end: LARGEST_FILE_BYTES }));
  if (bytes.length > LARGEST_FILE_BYTES) throw new Error(`it is larger than ${LARGEST_FILE_MIB} MiB`);
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  if (/\.json$/i.test(file)) return JSON.parse(text);
  // Every scalar stays text until its field is known, so that the label `version: 1.10` keeps its zero.
  const options = {
    schema: 'failsafe',
    merge: true,
    maxAliasCount: MOST_ALIASES,
    logLevel: 'error',
  } as const;
  return (await import('yaml')).parse(text, { ...options, customTags: ['null'] });
}

export async function readFleetFile(file: string): Promise<unknown> {
  try {
    // A round trip refuses an alias to itself, and nesting without end.
    return JSON.parse(JSON.stringify(await parse(file)));
  } catch (error) {
    const [cause = ''] = messageOf(error).split(/:?\n/);
    throw new HostwardError(printable(`Could not read ${file}: ${cause}. Nothing was loaded.`));
  }
}
