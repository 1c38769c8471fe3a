import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HostwardError, messageOf } from '../policy/errors';
import { JSON_HEADERS, type Reply } from './api/call';

export interface Listening {
  /** With no slash at its end. */
  url: string;
  close(): Promise<void>;
}

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Whether a page of another site, or a name rebound to loopback, may be behind a request. */
export function isForeign({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return !LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`);
}

/** Serves on loopback alone. Where `answer` rejects, the connection is dropped. */
export async function listen(
  port: number,
  answer: (request: IncomingMessage, response: ServerResponse) => Promise<Reply>,
): Promise<Listening> {
  const server = createServer((request, response) => {
    answer(request, response).then(
      ({ status, headers = JSON_HEADERS, body }) => {
        response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) }).end(body);
      },
      () => response.destroy(),
    );
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new HostwardError(
      `Could not listen on port ${port}: ${messageOf(error)}. Choose another, or 0 for any.`,
    );
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
