/** Unary gRPC on Node's own HTTP/2 server. A gRPC library would add its load time to each start. */
import type { Http2Server, ServerHttp2Stream, ServerOptions } from 'node:http2';
import { messageOf } from '../../policy/errors';

export type UnaryMethod = (request: Uint8Array) => Uint8Array | Promise<Uint8Array>;

const STATUS = { ok: 0, unimplemented: 12, internal: 13 } as const;
const HEADERS = { ':status': 200, 'content-type': 'application/grpc' } as const;
/** A flag for compression, which is never agreed on, and the message's length. */
const PREFIX_BYTES = 5;
const WINDOW_BYTES = 16 * 2 ** 20;

/** A large fleet's state is one message of many megabytes, and Node's default allows 10 in all. */
export const LARGE_MESSAGES: ServerOptions = {
  maxSessionMemory: 2048,
  settings: { initialWindowSize: WINDOW_BYTES },
};

function fail(stream: ServerHttp2Stream, status: number, message: string): void {
  if (stream.destroyed) return;
  const trailers = { 'grpc-status': status, 'grpc-message': encodeURIComponent(message) };
  stream.respond({ ...HEADERS, ...trailers }, { endStream: true });
}

function reply(stream: ServerHttp2Stream, message: Uint8Array): void {
  if (stream.destroyed) return;
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  frame.writeUInt32BE(message.length, frame.writeUInt8(0));
  frame.set(message, PREFIX_BYTES);
  stream.respond(HEADERS, { waitForTrailers: true });
  stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': STATUS.ok }));
  stream.end(frame);
}

async function answer(stream: ServerHttp2Stream, method: UnaryMethod, frame: Buffer): Promise<void> {
  try {
    reply(stream, await method(frame.subarray(PREFIX_BYTES)));
  } catch (error) {
    fail(stream, STATUS.internal, messageOf(error));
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
      fail(stream, STATUS.unimplemented, `${path} is not implemented`);
      return;
    }
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => chunks.push(chunk));
    stream.on('end', () => void answer(stream, method, Buffer.concat(chunks)));
  });
}
