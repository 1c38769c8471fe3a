import { readText as readNamed } from '../read-text';
import { printable } from './print';

export const nameOfFile = (file: string): string => (file === '-' ? 'standard input' : printable(file));

/** The text of a file that the command line names. */
export const readText = (file: string, limitMib: number): Promise<string> =>
  readNamed(file, limitMib, nameOfFile(file));
