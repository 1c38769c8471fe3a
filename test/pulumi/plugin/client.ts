/** The built plugin, called through Pulumi's own generated client, with a stand-in engine that takes its log. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { promisify } from 'node:util';
import { credentials, Server, ServerCredentials } from '@grpc/grpc-js';
import { EngineService } from '@pulumi/pulumi/proto/engine_grpc_pb';
import { ResourceProviderClient } from '@pulumi/pulumi/proto/provider_grpc_pb';
import * as messages from '@pulumi/pulumi/proto/provider_pb';
import { Empty } from 'google-protobuf/google/protobuf/empty_pb';
import { Struct } from 'google-protobuf/google/protobuf/struct_pb';
import { ROOT } from '../../support/process';

export { specialSecretSig, specialSigKey, unknownValue as unknown } from '@pulumi/pulumi/runtime/rpc';

export const PLUGIN = path.join(ROOT, 'dist/plugins/pulumi.js');

const REQUESTS = { checkConfig: 'Check' };
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);

function requestFor(method, fields) {
  const Request = messages[`${REQUESTS[method] ?? capitalised(method)}Request`] ?? Empty;
  const request = new Request();
  for (const [name, value] of Object.entries(fields)) {
    const isStruct = typeof value === 'object' && !Array.isArray(value);
    request[`set${capitalised(name)}`](isStruct ? Struct.fromJavaScript(value) : value);
  }
  return request;
}

function plain(response) {
  const structs = ['Inputs', 'Properties', 'Return'].flatMap((name) =>
    response[`get${name}`]?.() ? [[name.toLowerCase(), response[`get${name}`]().toJavaScript()]] : [],
  );
  return { ...response.toObject(), ...Object.fromEntries(structs) };
}

export async function startPlugin(settings) {
  const logs = [];
  const engine = new Server();
  engine.addService(EngineService, {
    log({ request }, answer) {
      logs.push(request.getMessage());
      answer(null, new Empty());
    },
  });
  const port = await promisify(engine.bindAsync.bind(engine))(
    '127.0.0.1:0',
    ServerCredentials.createInsecure(),
  );
  const child = spawn(process.execPath, [PLUGIN, '--logtostderr', `127.0.0.1:${port}`], { env: process.env });
  const [ownPort] = await once(child.stdout, 'data');
  const client = new ResourceProviderClient(`127.0.0.1:${Number(ownPort)}`, credentials.createInsecure());

  const call = async (method, fields = {}) =>
    plain(await promisify(client[method].bind(client))(requestFor(method, fields)));
  await call('checkConfig', { news: settings });
  await call('configure', { args: settings });

  return {
    logs,
    call,

    /** The calls on one resource, in the engine's order. */
    resource(token, name = 'it') {
      const urn = `urn:pulumi:dev::test::my:own:Component$${token}::${name}`;
      const check = async (news, olds = {}) => (await call('check', { urn, olds, news })).inputs;
      return {
        async create(args, preview = false) {
          const inputs = await check(args);
          const { id, properties } = await call('create', { urn, properties: inputs, preview });
          return { id, inputs, outputs: properties };
        },
        async diff({ id, inputs, outputs }, args, ignorechangesList = []) {
          const news = await check(args, inputs);
          const change = { urn, id, olds: outputs, oldInputs: inputs, news, ignorechangesList };
          const update = async (preview) => (await call('update', { ...change, preview })).properties;
          return { ...(await call('diff', change)), update };
        },
        async refresh({ id, inputs, outputs }) {
          const found = await call('read', { urn, id, inputs, properties: outputs });
          return { id: found.id, inputs: found.inputs, outputs: found.properties };
        },
      };
    },

    close() {
      client.close();
      child.kill();
      engine.forceShutdown();
    },
  };
}
