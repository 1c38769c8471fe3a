import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { makeDirectory } from '../../make-directory';
import { HostwardError, messageOf } from '../../policy/errors';
import { NOTICE_KINDS, type NoticeKind } from './events';

/** Named after the hook that is owed the all-clear, so that one watcher cannot settle another's. */
export function defaultStateFile(clearCommand: string): string {
  const { HOSTWARD_STATE_DIRECTORY, STATE_DIRECTORY, XDG_STATE_HOME } = process.env;
  const directory =
    HOSTWARD_STATE_DIRECTORY ||
    STATE_DIRECTORY?.split(':')[0] ||
    path.join(XDG_STATE_HOME || path.join(homedir(), '.local/state'), 'hostward');
  return path.join(
    directory,
    `watch-${createHash('sha256').update(clearCommand).digest('hex').slice(0, 12)}`,
  );
}

/** The notice whose all-clear an earlier run still owes. Creates the file, so that a wrong path fails now. */
export function openStateFile(file: string): NoticeKind | undefined {
  let text: string;
  try {
    makeDirectory(path.dirname(file));
    text = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).trim();
  } catch (error) {
    throw new HostwardError(
      `Cannot keep the watcher's state in ${file}: ${messageOf(error)}. Name a state file that you can write to.`,
    );
  }
  const owed = NOTICE_KINDS.find((kind) => kind === text);
  if (owed !== undefined || text === '') return owed;
  throw new HostwardError(`${file} is not a state file of the watcher, and was left as it is. Name another.`);
}

export function writeStateFile(file: string, owed: NoticeKind | undefined): void {
  writeFileSync(file, owed === undefined ? '' : `${owed}\n`, { flush: true });
}
