import type { Reply } from '../../simulator/api/call';
import type { KeyName } from '../watch/events';

const WATCHED_KEYS: readonly KeyName[] = ['maintenance-event', 'preempted', 'upcoming-maintenance'];
const NOTICE_IN_TEXT = /_ON_HOST_MAINTENANCE|preempted\W+TRUE/;

/** The keys that a request reads, by name or through a directory above them. */
export function keysRead({ pathname, searchParams }: URL): KeyName[] {
  const readsAll = searchParams.has('recursive') && /\/(v1|instance)\/?$/.test(pathname);
  return WATCHED_KEYS.filter((key) => readsAll || pathname.endsWith(`/${key}`));
}

export const tellsOfNotice = ({ pathname }: URL, { body }: Reply): boolean =>
  NOTICE_IN_TEXT.test(`${pathname} ${body}`);
