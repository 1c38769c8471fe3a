import { connect, type ClientHttp2Session } from 'node:http2';
import { notify } from '../../wire/grpc';
import type { Log } from '../run';
import { encodePart, SEVERITY } from './messages';

/** The log of the engine that started the plugin. */
export function engineLog(address: string): Log {
  let connection: ClientHttp2Session | undefined;
  return async (severity, message, urn) => {
    // A broken connection fails the call that is on it, which reports that.
    connection ??= connect(`http://${address}`).on('error', () => undefined);
    const request = encodePart('LogRequest', { severity: SEVERITY[severity], message, urn });
    await notify(connection, '/pulumirpc.Engine/Log', request);
  };
}
