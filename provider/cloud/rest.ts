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
  reply: z.ZodMiniType<Reply>;
  timeoutMs?: number;
}

const TIMEOUT_MS = 30_000;
const LONGEST_CLOUD_MESSAGE = 500;

// Compute Engine refills its rate limits each minute, so the waits add up to more than one.
const BACKOFF = { retries: 11, minTimeout: 50, maxTimeout: 20_000, maxRetryTime: 180_000, randomize: true };
const DROPPED_CONNECTION = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT'];
const KINDS: Record<number, CloudErrorKind> = {
  401: 'bad-credentials',
  403: 'denied',
  404: 'not-found',
  429: 'transient',
};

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
  ) {}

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

  private async attempt<Reply>(call: Call<Reply>): Promise<Reply> {
    const { baseUrl, headers } = await this.connection.authorize(call.path);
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
      if (error instanceof HostwardError) throw error;
      const { code = '' } = error as NodeJS.ErrnoException;
      throw new CloudError(
        DROPPED_CONNECTION.includes(code) ? 'transient' : 'unreachable',
        `Could not ${call.purpose}: ${new URL(request.url).origin} did not answer (${messageOf(error) || code}). Check that it can be reached, and try again.`,
      );
    }
  }

  private refusal(call: Call<unknown>, { status, body }: HttpReply, token: string | undefined): CloudError {
    const { title, signInAdvice } = this.service;
    const error = this.service.readError(parseJson(body));
    // A 404 from a proxy or a wrong address says nothing about the VM, and must not drop it from state.
    const isForeign = status === 404 && !error;
    const kind =
      error?.throttled || status >= 500
        ? 'transient'
        : isForeign
          ? 'unreachable'
          : (KINDS[status] ?? 'refused');
    const advice: Partial<Record<CloudErrorKind, string>> = {
      'bad-credentials': signInAdvice,
      denied: `The account needs ${call.permission}.`,
      transient: 'Try again later.',
      unreachable: `That is not ${title}'s own answer: check the endpoint.`,
    };
    const said = token ? error?.message.replaceAll(token, '[token]') : error?.message;
    const quoted = said ? `: ${said.slice(0, LONGEST_CLOUD_MESSAGE).replace(/\.$/, '')}` : '';
    return new CloudError(
      kind,
      `Could not ${call.purpose}: ${title} answered ${status}${quoted}. ${advice[kind] ?? ''}`.trim(),
    );
  }
}
