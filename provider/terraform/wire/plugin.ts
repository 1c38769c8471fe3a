/** The life of a plugin process: the handshake with the engine that started it, and its end. */
import { X509Certificate } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createSecureServer, createServer, type Http2Server } from 'node:http2';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LARGE_MESSAGES, serveUnary, type UnaryMethod } from '../../wire/grpc';
import { endWithParent } from '../../wire/parent';
import { selfSignedIdentity } from './certificate';

/** How an engine marks the processes that it starts as plugins. It is no secret. */
const MAGIC_COOKIE = 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2';
const HANDSHAKE_VERSION = 1;
const PROTOCOL_VERSION = 6;
/** With our own part added, a socket's path must fit the 104 bytes of macOS. */
const LONGEST_TMPDIR_BYTES = 70;

function socketPath(): string {
  const parent = Buffer.byteLength(tmpdir()) <= LONGEST_TMPDIR_BYTES ? tmpdir() : '/tmp';
  const directory = mkdtempSync(path.join(parent, 'hostward-'));
  process.on('exit', () => rmSync(directory, { recursive: true, force: true }));
  return path.join(directory, 'plugin.sock');
}

/** A server that admits the engine alone, and the certificate by which the engine knows it. */
function serverFor(engineCertificate: string | undefined): [server: Http2Server, certificate: string] {
  // The engine sends none under TF_DISABLE_PLUGIN_TLS. The socket's private directory still guards it.
  if (!engineCertificate) return [createServer(LARGE_MESSAGES), ''];
  const { key, certificate } = selfSignedIdentity();
  const server = createSecureServer({
    ...LARGE_MESSAGES,
    key,
    cert: new X509Certificate(certificate).toString(),
    ca: engineCertificate,
    requestCert: true,
    rejectUnauthorized: true,
  });
  return [server, certificate.toString('base64').replace(/=+$/, '')];
}

function endWithEngine(): void {
  // Ctrl-C reaches the whole process group. The engine then asks us to stop, and needs our answers.
  process.on('SIGINT', () => undefined);
  endWithParent();
}

/** The engine kills a plugin that does not answer this call, which would leave the socket behind. */
function shutDown(): Uint8Array {
  setTimeout(() => process.exit(0), 1);
  return new Uint8Array();
}

export function servePlugin(methods: ReadonlyMap<string, UnaryMethod>): void {
  if (process.env.TF_PLUGIN_MAGIC_COOKIE !== MAGIC_COOKIE) {
    console.error('This is a plugin, which Terraform or OpenTofu starts. See: hostward install terraform');
    process.exit(1);
  }
  endWithEngine();
  const [server, certificate] = serverFor(process.env.PLUGIN_CLIENT_CERT);
  serveUnary(server, new Map([...methods, ['/plugin.GRPCController/Shutdown', shutDown]]));
  const socket = socketPath();
  server.listen(socket, () => {
    const handshake = [HANDSHAKE_VERSION, PROTOCOL_VERSION, 'unix', socket, 'grpc', certificate];
    process.stdout.write(`${handshake.join('|')}\n`);
  });
}
