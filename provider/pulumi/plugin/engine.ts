import { connect, type ClientHttp2Session } from 'node:http2';
import { notify } from '../../wire/grpc';
import { encodePart, SEVERITY } from './messages';

/** The engine that started the plugin, which shows what is logged to it beside the resource. */
export class Engine {
  private connection: ClientHttp2Session | undefined;
  private readonly said = new Set<string>();

  constructor(private readonly address: string) {}

  /** Says each thing once, though a replacement is planned twice. */
  async log(severity: keyof typeof SEVERITY, message: string, urn = ''): Promise<void> {
    const key = `${urn}\n${message}`;
    if (this.said.has(key)) return;
    this.said.add(key);
    // A broken connection fails the call that is on it, which reports that.
    this.connection ??= connect(`http://${this.address}`).on('error', () => undefined);
    const request = encodePart('LogRequest', { severity: SEVERITY[severity], message, urn });
    await notify(this.connection, '/pulumirpc.Engine/Log', request);
  }
}
