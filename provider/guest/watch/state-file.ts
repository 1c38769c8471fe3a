import { readFileSync, writeFileSync } from 'node:fs';
import { HostwardError, messageOf } from '../../policy/errors';
import { NOTICE_KINDS, type NoticeKind } from './events';

/** The notice whose all-clear an earlier run still owes. Creates the file, so that a wrong path fails now. */
export function openStateFile(file: string): NoticeKind | undefined {
  let text: string;
  try {
    text = readFileSync(file, { encoding: 'utf8', flag: 'a+' }).trim();
  } catch (error) {
    throw new HostwardError(`Cannot keep the watcher's state in ${file}: ${messageOf(error)}`);
  }
  const owed = NOTICE_KINDS.find((kind) => kind === text);
  if (owed !== undefined || text === '') return owed;
  throw new HostwardError(`${file} is not a state file of the watcher, and was left as it is. Name another.`);
}

export function writeStateFile(file: string, owed: NoticeKind | undefined): void {
  writeFileSync(file, owed === undefined ? '' : `${owed}\n`, { flush: true });
}
