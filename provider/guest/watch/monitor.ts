import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HostwardError, InvalidValue, messageOf } from '../../policy/errors';
import { quote } from '../../policy/text';
import type { Reporter } from './events';
import { WatchMetrics } from './metrics';

export interface Monitor {
  url: string;
  record: Reporter;
  close(): void;
}

function parseAddress(address: string): { host: string; port: number } {
  const [, host = '127.0.0.1', port] = /^(?:\[?([\w.:-]+?)\]?:)?(\d{1,5})$/.exec(address.trim()) ?? [];
  if (Number(port) <= 65_535) return { host, port: Number(port) };
  throw new InvalidValue(`${quote(address)} is not an address to listen on.`, 'Give PORT or HOST:PORT.');
}

/** Serves /metrics and /healthz, on loopback unless `address` names a host. */
export async function startMonitor(address: string): Promise<Monitor> {
  const metrics = new WatchMetrics();
  const server = createServer((request, response) => {
    const send = (status: number, body: string, type = 'text/plain'): void =>
      void response.writeHead(status, { 'Content-Type': type }).end(body);
    const path = request.url?.split('?')[0];
    const { registry } = metrics;
    if (path === '/metrics') void registry.metrics().then((text) => send(200, text, registry.contentType));
    else if (path !== '/healthz') send(404, 'Try /metrics or /healthz.\n');
    else if (metrics.isWatching) send(200, 'ok\n');
    else send(503, 'maintenance-event cannot be read\n');
  });
  await once(server.listen(parseAddress(address)), 'listening').catch((error: unknown) => {
    throw new HostwardError(`Cannot serve metrics on ${address}: ${messageOf(error)}`);
  });
  const { address: host, family, port } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${host}]` : host}:${port}`,
    record: (report) => metrics.record(report),
    close: () => server.close().closeAllConnections(),
  };
}
