import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type * as Grpc from '@grpc/grpc-js';
import { EngineClient } from '@pulumi/pulumi/proto/engine_grpc_pb';
import { LogRequest, LogSeverity } from '@pulumi/pulumi/proto/engine_pb';
import type { Log } from './run';

const SEVERITIES = { info: LogSeverity.INFO, warning: LogSeverity.WARNING };

let engine: EngineClient | undefined;

function connect(): EngineClient {
  // The client takes only credentials made by the SDK's own copy of gRPC, which is already loaded.
  const grpc = createRequire(require.resolve('@pulumi/pulumi'))('@grpc/grpc-js') as typeof Grpc;
  return new EngineClient(String(process.argv[2]), grpc.credentials.createInsecure());
}

/** Inside a dynamic provider, `pulumi.log` reaches no resource and has no severity. The engine's own call has both. */
export const logToEngine: Log = async (severity, message, urn) => {
  engine ??= connect();
  const request = new LogRequest().setSeverity(SEVERITIES[severity]).setMessage(message).setUrn(urn);
  await promisify(engine.log.bind(engine))(request);
};
