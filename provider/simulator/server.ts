import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { tooLarge } from './api/body';
import type { Reply } from './api/call';
import { mountOf, refusal } from './api/dispatcher';
import { isForeign, listen, type Listening } from './loopback-server';
import { pageFile } from './page/files';
import type { Simulator } from './simulator';

export interface ServeOptions {
  /** 0 is any free port. */
  port?: number;
  /** Added to each answer of the clouds' APIs. */
  latencyMs?: number;
}

/** Nothing if it is too large. The rest is then read and dropped, so that the client gets to see the refusal. */
function readBody(request: IncomingMessage, limitBytes: number): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('error', reject).on('end', () => resolve(Buffer.concat(chunks).toString()));
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limitBytes) chunks.push(chunk);
      else resolve(undefined);
    });
  });
}

export function serve(
  simulator: Simulator,
  { port = 0, latencyMs = 0 }: ServeOptions = {},
): Promise<Listening> {
  return listen(port, async (request): Promise<Reply> => {
    const { method = 'GET', url = '/', headers } = request;
    const { api, bodyLimitBytes } = mountOf(url);
    if (isForeign(request))
      return api.refuse('denied', 'The simulator answers only to loopback, and to its own page.');
    const page = method === 'GET' && pageFile(url);
    if (page) return page;
    const body = method === 'GET' ? '' : await readBody(request, bodyLimitBytes);
    if (body === undefined) return refusal(api, tooLarge(bodyLimitBytes));
    if (latencyMs > 0 && api.cloud) await sleep(latencyMs);
    return simulator.send({ method, url, headers, body });
  });
}
