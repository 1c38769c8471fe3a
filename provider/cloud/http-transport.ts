import type { Agent, IncomingMessage } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { CloudError } from './errors';
import type { HttpReply, HttpRequest } from './transport';

// A page of 1,000 VMs, each with the most metadata that a VM can hold, stays under this.
const LARGEST_REPLY_BYTES = 400 * 2 ** 20;

const proxyAgents = new Map<string, Agent>();

function proxyFor(url: string): string {
  const proxy = url.startsWith('https:') ? getProxyForUrl(url) : '';
  // The library takes a bare HOST:PORT for a proxy that speaks TLS. To curl and to Go it is a plain one.
  const bare = proxy.replace(/^https:\/\//, '');
  const { env } = process;
  return bare !== proxy && [env.https_proxy, env.HTTPS_PROXY].includes(bare) ? `http://${bare}` : proxy;
}

async function proxyAgentFor(url: string): Promise<Agent | undefined> {
  const proxy = proxyFor(url);
  if (proxy === '') return undefined;
  // The setting may hold a password, so the message does not repeat it.
  if (!URL.canParse(proxy))
    throw new CloudError('unreachable', 'HTTPS_PROXY must be a URL, such as http://proxy.internal:3128.');
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  if (!proxyAgents.has(proxy)) proxyAgents.set(proxy, new HttpsProxyAgent(proxy, { keepAlive: true }));
  return proxyAgents.get(proxy);
}

async function readBody(reply: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LARGEST_REPLY_BYTES) throw new CloudError('failed', 'The reply is larger than 400 MiB.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Node's own client: the global `fetch` ignores `HTTPS_PROXY`, and takes longer to load than a plan takes. */
export async function httpTransport(request: HttpRequest): Promise<HttpReply> {
  const { method, url, headers, body, signal, timeoutMs, direct } = request;
  const protocol = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const agent = direct ? undefined : await proxyAgentFor(url);

  let timer: NodeJS.Timeout | undefined;
  return new Promise<HttpReply>((resolve, reject) => {
    const outgoing = protocol.request(url, { method, headers, agent, signal }, (reply) => {
      readBody(reply).then((text) => resolve({ status: reply.statusCode ?? 0, body: text }), reject);
    });
    timer = setTimeout(() => {
      reject(Object.assign(new Error(`no reply within ${timeoutMs / 1000} s`), { code: 'ETIMEDOUT' }));
      outgoing.destroy();
    }, timeoutMs);
    outgoing.on('error', reject).end(body);
  }).finally(() => clearTimeout(timer));
}
