/** One VM's metadata service. It has a port of its own, so nothing but that VM's programs reach it. */
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { HostwardError } from '../../policy/errors';
import type { Reply } from '../api/call';
import type { SimulatorControl } from '../control/client';
import type { GuestView, Phase } from '../control/contract';
import { isForeign, listen, type Listening } from '../loopback-server';
import { isOn, lookUp, reply } from './lookup';
import type { NothingPending } from './nothing-pending';

export interface MetadataOptions {
  /** How `upcoming-maintenance` says that there is none. Default: `none`, which is 200 and NONE. */
  nothingPending?: NothingPending;
  /** Told of each request as it comes, and again with its answer, which a long poll gets later. */
  onRead?: (url: URL, answer?: Reply) => void;
}

export interface MetadataService extends Listening {
  /** The value for `GCE_METADATA_HOST`. */
  host: string;
  /** For a program's environment. Google's clients differ in the one that they read, and none may fall back to the real address. */
  variables: Record<string, string>;
}

const EVENT_KEY = '/computeMetadata/v1/instance/maintenance-event';
const POWERED_OFF: readonly Phase[] = ['down', 'stopped', 'wiped', 'deleted'];
// Another process may make the change, so a long poll has to look for it.
const LOOK_EVERY_MS = 10;

export const isPoweredOn = ({ phase }: { phase: Phase }): boolean => !POWERED_OFF.includes(phase);

const isRefused = (request: IncomingMessage): boolean =>
  isForeign(request) ||
  request.headers['metadata-flavor'] !== 'Google' ||
  'x-forwarded-for' in request.headers;

export async function serveMetadata(
  control: SimulatorControl,
  vm: string,
  { nothingPending = 'none', onRead }: MetadataOptions = {},
): Promise<MetadataService> {
  const { id, uid } = await control.vm(vm);

  async function lookAtGuest(): Promise<GuestView | undefined> {
    try {
      const guest = await control.guest(id);
      return guest.uid === uid && isPoweredOn(guest) ? guest : undefined;
    } catch (error) {
      if (error instanceof HostwardError) return undefined;
      throw error;
    }
  }

  async function read(url: URL): Promise<Reply> {
    const guest = await lookAtGuest();
    if (!guest) return reply(503, 'The VM is not running.');
    const answer = lookUp(guest.metadata, url, nothingPending);
    if (url.pathname === EVENT_KEY && answer.status === 200 && !guest.watching)
      await control.markWatching(id);
    return answer;
  }

  const server = await listen(0, async (request) => {
    if (isRefused(request)) return reply(403, 'Send "Metadata-Flavor: Google", and no X-Forwarded-For.');
    if (request.method !== 'GET') return reply(405, 'The service only reads.');
    const url = new URL(`http://metadata${request.url ?? ''}`);
    const query = url.searchParams;
    onRead?.(url);
    let answer = await read(url);

    const known = query.get('last_etag') || answer.headers?.etag;
    const waitSeconds = isOn(query, 'wait_for_change') ? Number(query.get('timeout_sec') || Infinity) : 0;
    const deadline = Date.now() + waitSeconds * 1000;
    while (answer.status === 200 && answer.headers?.etag === known && Date.now() < deadline) {
      await sleep(LOOK_EVERY_MS);
      if (request.socket.destroyed) break;
      answer = await read(url);
    }
    onRead?.(url, answer);
    return answer;
  });
  const { host } = new URL(server.url);
  return {
    ...server,
    host,
    variables: { GCE_METADATA_HOST: host, GCE_METADATA_ROOT: host, GCE_METADATA_IP: host },
  };
}
