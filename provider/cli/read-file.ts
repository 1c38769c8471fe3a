import { HostwardError } from '../policy/errors';
import { readText } from '../read-text';
import { printable } from './print';

/** Reads a file that the command line names, or standard input for `-`. Each refusal names the file. */
export async function readAs<T>(
  file: string,
  limitMib: number,
  read: (text: string) => T | Promise<T>,
): Promise<T> {
  const name = file === '-' ? 'standard input' : printable(file) || '""';
  const text = await readText(file, limitMib, name);
  try {
    return await read(text);
  } catch (error) {
    throw error instanceof HostwardError ? new HostwardError(`${name}: ${error.message}`) : error;
  }
}
