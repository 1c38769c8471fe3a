import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';

/** With its parents. Node's recursive form never returns where a directory exists and takes no entries. */
export function makeDirectory(directory: string): void {
  if (existsSync(directory)) return;
  makeDirectory(path.dirname(directory));
  try {
    mkdirSync(directory);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (existsSync(directory)) return;
    const isTaken = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw isTaken ? new Error(`${directory} is a link that leads nowhere`) : error;
  }
}
