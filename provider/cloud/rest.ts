import { setMaxListeners } from 'node:events';
import pRetry from 'p-retry';
import * as z from 'zod/mini';
import { HostwardError, messageOf } from '../policy/errors';
import { mapValues } from '../policy/records';
import type { Authorize } from './access';
import { CloudError, isCloudError, type CloudErrorKind } from './errors';
import type { HttpReply, HttpRequest, Transport } from './transport';

export interface Connection {
  transport: Transport;
  authorize: Authorize;
  signal?: AbortSignal;
}

/** How one cloud words its refusals. */
export interface Service {
  title: string;
  /** What to do when the cloud turns the credentials down. */
  signInAdvice: string;
  readError(body: unknown): { message: string; throttled?: boolean } | undefined;
}

export interface Call<Reply> {
  /** What the call is for, to follow "Could not": "read VM x". */
  purpose: string;
  /** What the caller must have been granted. */
  permission: string;
  method?: HttpRequest['method'];
  path: string;
  query?: Record<string, string | undefined>;
  headers?: Record<string, string>;
  body?: unknown;
  /** A credential in the body, to be kept out of messages. */
  secret?: string;
  reply: z.ZodMiniType<Reply>;
  timeoutMs?: number;
}

const TIMEOUT_MS = 30_000;
const LONGEST_CLOUD_MESSAGE = 500;

// Compute Engine refills its rate limits each minute, so the waits add up to more than one.
const BACKOFF = { retries: 11, minTimeout: 50, maxTimeout: 20_000, maxRetryTime: 180_000, randomize: true };
const DROPPED_CONNECTION = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT'];
const KINDS: Record<number, CloudErrorKind> = { 401: 'bad-credentials', 403: 'denied', 404: 'not-found' };

export const isTransientStatus = (status: number): boolean => status === 429 || status >= 500;

/** What to throw for a request that the transport rejected. */
export function unanswered(purpose: string, url: string, error: unknown): HostwardError {
  if (error instanceof HostwardError) return error;
  const { code = '' } = error as NodeJS.ErrnoException;
  return new CloudError(
    DROPPED_CONNECTION.includes(code) ? 'transient' : 'unreachable',
    `Could not ${purpose}: ${new URL(url).origin} did not answer (${messageOf(error) || code}). Check that it can be reached, and try again.`,
  );
}

function kindOfRefusal(status: number, error: ReturnType<Service['readError']>): CloudErrorKind {
  if (error?.throttled || isTransientStatus(status)) return 'transient';
  // What a proxy or a wrong address answers says nothing about the VM: its 404 must not drop one from state.
  return error ? (KINDS[status] ?? 'refused') : 'unreachable';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One cloud's JSON API: credentials, time-outs, retries, and errors that say what to do. */
export class Rest {
  constructor(
    private readonly service: Service,
    readonly connection: Connection,
  ) {
    // Every request in flight listens to it.
    if (connection.signal) setMaxListeners(0, connection.signal);
  }

  /** A write must carry its idempotency key, since any call may be sent again. */
  async call<Reply>(call: Call<Reply>): Promise<Reply> {
    const { signal } = this.connection;
    try {
      const shouldRetry = (error: unknown): boolean => isCloudError(error, 'transient');
      return await pRetry(() => this.attempt(call), { ...BACKOFF, shouldRetry, signal });
    } catch (error) {
      throw signal?.aborted ? new CloudError('failed', `Could not ${call.purpose}: interrupted.`) : error;
    }
  }

  /** Every page of a listing. A page may be empty and still have a next one. */
  async *pages<Page extends { nextPageToken?: string }>(call: Call<Page>): AsyncGenerator<Page> {
    const seen = new Set<string>();
    let pageToken: string | undefined;
    for (;;) {
      const page: Page = await this.call({ ...call, query: { ...call.query, pageToken } });
      yield page;
      pageToken = page.nextPageToken;
      if (!pageToken) return;
      if (seen.has(pageToken))
        throw new CloudError(
          'failed',
          `Could not ${call.purpose}: the pages go round in a circle. Try again.`,
        );
      seen.add(pageToken);
    }
  }

  /** What `itemsOf` finds on all the pages of a listing. */
  async all<Page extends { nextPageToken?: string }, Item>(
    call: Call<Page>,
    itemsOf: (page: Page) => Item[] | undefined,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages(call)) items.push(...(itemsOf(page) ?? []));
    return items;
  }

  private async attempt<Reply>(call: Call<Reply>): Promise<Reply> {
    const { baseUrl, headers } = await this.connection.authorize(call.path);
    this.connection.signal?.throwIfAborted();
    const query = new URLSearchParams(mapValues(call.query ?? {}, (value) => value)).toString();
    const hasBody = call.body !== undefined;
    const reply = await this.send(call, {
      method: call.method ?? 'GET',
      url: `${baseUrl}${call.path}${query && `?${query}`}`,
      headers: { ...headers, ...call.headers, ...(hasBody && { 'content-type': 'application/json' }) },
      body: hasBody ? JSON.stringify(call.body) : undefined,
      timeoutMs: call.timeoutMs ?? TIMEOUT_MS,
      signal: this.connection.signal,
    });
    if (reply.status !== 200) throw this.refusal(call, reply, headers.authorization?.split(' ').at(-1));

    const parsed = call.reply.safeParse(parseJson(reply.body));
    if (parsed.success) return parsed.data;
    const where = parsed.error.issues[0]?.path.join('.') || 'its top level';
    throw new CloudError(
      'failed',
      `Could not ${call.purpose}: the reply is not ${this.service.title}'s, at ${where}.`,
    );
  }

  private async send(call: Call<unknown>, request: HttpRequest): Promise<HttpReply> {
    try {
      return await this.connection.transport(request);
    } catch (error) {
      throw unanswered(call.purpose, request.url, error);
    }
  }

  private refusal(call: Call<unknown>, { status, body }: HttpReply, token: string | undefined): CloudError {
    const { title, signInAdvice } = this.service;
    const error = this.service.readError(parseJson(body));
    const kind = kindOfRefusal(status, error);
    const advice: Partial<Record<CloudErrorKind, string>> = {
      'bad-credentials': signInAdvice,
      denied: `The account needs ${call.permission}.`,
      transient: 'Try again later.',
      unreachable: `That is not ${title}'s own answer: check the endpoint and the proxy.`,
    };
    const secret = call.secret ?? token;
    const said = secret ? error?.message.replaceAll(secret, '[token]') : error?.message;
    const quoted = said ? `: ${said.slice(0, LONGEST_CLOUD_MESSAGE).replace(/\.$/, '')}` : '';
    return new CloudError(
      kind,
      `Could not ${call.purpose}: ${error ? title : 'the server'} answered ${status}${quoted}. ${advice[kind] ?? ''}`.trim(),
    );
  }
}
