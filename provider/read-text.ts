import { createReadStream, readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { HostwardError } from './policy/errors';

const MIB = 1024 * 1024;

/** By byte-order mark. Windows PowerShell's `>` writes UTF-16. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Absent if there are more than `limit` bytes. */
async function readBytes(file: string, limit: number): Promise<Buffer | undefined> {
  const stats = file === '-' ? undefined : statSync(file);
  if (stats?.isFile()) return stats.size > limit ? undefined : readFileSync(file);

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (stats ? createReadStream(file) : process.stdin) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of a file or a pipe, or of standard input for `-`. Errors call it `name`. */
export async function readText(file: string, limitMib: number, name: string): Promise<string> {
  const bytes = await readBytes(file, limitMib * MIB).catch((error: unknown) => {
    const [, reason] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw reason === undefined ? error : new HostwardError(`${name} cannot be read: ${reason}.`);
  });
  if (!bytes) throw new HostwardError(`${name} is larger than the limit of ${limitMib} MiB.`);
  return new TextDecoder(ENCODINGS[bytes.toString('hex', 0, 2)]).decode(bytes);
}
