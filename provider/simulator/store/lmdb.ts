import { open, type RootDatabase } from 'lmdb';
import { HostwardError, messageOf } from '../../policy/errors';
import type { Store } from './store';

function openDatabase(directory: string): RootDatabase<string, string> {
  try {
    return open({ path: directory, noSubdir: false, encoding: 'string', overlappingSync: false });
  } catch (error) {
    throw new HostwardError(
      `Could not open the simulator in ${directory}: ${messageOf(error)}. Give a directory that you can write to.`,
    );
  }
}

/** A store in a directory, which it creates. Any number of processes may use it at once, or be killed. */
export function openLmdbStore(directory: string): Store {
  const database = openDatabase(directory);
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
