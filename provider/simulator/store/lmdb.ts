import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { open, type RootDatabase } from 'lmdb';
import { makeDirectory } from '../../make-directory';
import { HostwardError, messageOf } from '../../policy/errors';
import type { Store } from './store';

const OPTIONS = { noSubdir: false, encoding: 'string', overlappingSync: false } as const;

/** Reads every entry and, for a write that it abandons, the list of free pages. */
const TRIAL = `
  const [, library, options] = process.argv;
  const { open, ABORT } = require(library);
  const database = open(JSON.parse(options));
  database.getRange().forEach(() => {});
  database.transactionSync(() => (database.putSync('trial', ''), ABORT));
`;

const fileOf = (directory: string): string => path.join(directory, 'data.mdb');

/** Looks without opening, since opening a store creates it. */
export const hasLmdbStore = (directory: string): boolean => existsSync(fileOf(directory));

/** To touch a page that the file has lost kills the process. A sound file can lack free pages, so another process tries. */
function isCutShort(directory: string, database: RootDatabase): boolean {
  const { lastPageNumber, pageSize } = database.getStats() as { lastPageNumber: number; pageSize: number };
  const pages = statSync(fileOf(directory)).size / pageSize;
  if (pages >= lastPageNumber + 1) return false;
  const trial = ['-e', TRIAL, require.resolve('lmdb'), JSON.stringify({ ...OPTIONS, path: directory })];
  return !Number.isInteger(pages) || spawnSync(process.execPath, trial).signal === 'SIGBUS';
}

function openDatabase(directory: string): RootDatabase<string, string> {
  try {
    makeDirectory(directory);
    return open({ ...OPTIONS, path: directory });
  } catch (error) {
    throw new HostwardError(
      `Could not open the simulator in ${directory}: ${messageOf(error)}. Give a directory that you can write to.`,
    );
  }
}

/** A store in a directory, which it creates. Any number of processes may use it at once, or be killed. */
export function openLmdbStore(directory: string): Store {
  const database = openDatabase(directory);
  if (isCutShort(directory, database)) {
    void database.close();
    throw new HostwardError(
      `The simulator in ${directory} is damaged: its data.mdb is cut short. Put a whole copy back, or delete the directory to start again.`,
    );
  }
  return {
    read(work) {
      database.resetReadTxn();
      return work();
    },
    // The asynchronous form would commit the first half of a write that throws.
    write: (work) => database.transactionSync(work),
    get: (key) => database.get(key),
    put: (key, value) => database.putSync(key, value),
    remove: (key) => database.removeSync(key),
    range: (start, end) => database.getRange({ start, end }),
    close: () => database.close(),
  };
}
