import { homedir } from 'node:os';
import path from 'node:path';
import { HostwardError } from '../policy/errors';

/** The real cloud has neither. */
export interface Place {
  origin?: string;
  directory?: string;
}

/** Where a `simulator` setting points. */
export function locate(simulator: string | undefined): Place {
  if (simulator === undefined) return {};
  if (!/^\w+:\/\/|^[\w.-]+:\d+\/?$/.test(simulator)) {
    return { directory: path.resolve(simulator.replace(/^~(?=\/|$)/, homedir())) };
  }
  const url = /^https?:/i.test(simulator) && URL.canParse(simulator) ? new URL(simulator) : undefined;
  // The setting is recorded in state, so it may hold no password, and the message does not repeat it.
  if (url && url.href === `${url.origin}/`)
    return { origin: url.origin.replace('//localhost', '//127.0.0.1') };
  throw new HostwardError(
    'The simulator must be a directory, or a URL with nothing after the port, such as http://127.0.0.1:8790.',
  );
}
