/** Unary gRPC on Node's own HTTP/2 server. A gRPC library would add its load time to each start. */
import { once } from 'node:events';
import type { ClientHttp2Session, Http2Server, ServerHttp2Stream, ServerOptions } from 'node:http2';
import { messageOf } from '../policy/errors';

export type UnaryMethod = (request: Uint8Array) => Uint8Array | Promise<Uint8Array>;

export const STATUS = { ok: 0, failedPrecondition: 9, unimplemented: 12, internal: 13 } as const;
const CONTENT_TYPE = { 'content-type': 'application/grpc' } as const;
const HEADERS = { ':status': 200, ...CONTENT_TYPE } as const;
/** A flag for compression, which is never agreed on, and the message's length. */
const PREFIX_BYTES = 5;
const WINDOW_BYTES = 16 * 2 ** 20;

/** A large fleet's state is one message of many megabytes, and Node's default allows 10 in all. */
export const LARGE_MESSAGES: ServerOptions = {
  maxSessionMemory: 2048,
  // The details of a failure travel in a header, and may hold that state too.
  maxSendHeaderBlockLength: WINDOW_BYTES,
  settings: { initialWindowSize: WINDOW_BYTES },
};

/** What a method throws to choose its status. `details` is an encoded `google.rpc.Status`. */
export class CallFailure extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details?: Uint8Array,
  ) {
    super(message);
  }
}

function framed(message: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  frame.writeUInt32BE(message.length, frame.writeUInt8(0));
  frame.set(message, PREFIX_BYTES);
  return frame;
}

function fail(stream: ServerHttp2Stream, { status, message, details }: CallFailure): void {
  if (stream.destroyed) return;
  const trailers = {
    'grpc-status': status,
    // Through bytes, since a message cut inside a surrogate pair cannot be escaped.
    'grpc-message': encodeURI(Buffer.from(message).toString()),
    'grpc-status-details-bin': details && Buffer.from(details).toString('base64'),
  };
  stream.respond({ ...HEADERS, ...trailers }, { endStream: true });
}

function reply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.destroyed) return;
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': STATUS.ok }));
  stream.end(framed(message));
}

async function answer(stream: ServerHttp2Stream, method: UnaryMethod, frame: Buffer): Promise<void> {
  try {
    reply(stream, await method(frame.subarray(PREFIX_BYTES)));
  } catch (error) {
    fail(stream, error instanceof CallFailure ? error : new CallFailure(STATUS.internal, messageOf(error)));
  }
}

/** Serves `methods`, by their paths. */
export function serveUnary(server: Http2Server, methods: ReadonlyMap<string, UnaryMethod>): void {
  server.on('session', (session) => session.setLocalWindowSize(WINDOW_BYTES));
  server.on('stream', (stream, { ':path': path = '' }) => {
    // A call that the engine gave up on has nobody left to tell.
    stream.on('error', () => undefined);
    const method = methods.get(path);
    if (!method) {
      fail(stream, new CallFailure(STATUS.unimplemented, `${path} is not implemented`));
      return;
    }
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('end', () => void answer(stream, method, Buffer.concat(chunks)));
  });
}

/** Calls a method whose reply says nothing, and waits until it has been handled. */
export async function notify(server: ClientHttp2Session, path: string, message: Uint8Array): Promise<void> {
  const stream = server.request({ ':method': 'POST', ':path': path, te: 'trailers', ...CONTENT_TYPE });
  await once(stream.end(framed(message)).resume(), 'close');
}
