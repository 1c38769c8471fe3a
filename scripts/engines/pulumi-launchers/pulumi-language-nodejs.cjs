#!/usr/bin/env node
// The part of Pulumi's language host protocol that running a `runtime: nodejs` program takes.
const { spawn } = require('node:child_process');
const { createRequire } = require('node:module');

const fromSdk = createRequire(require.resolve('@pulumi/pulumi', { paths: [process.cwd()] }));
const grpc = fromSdk('@grpc/grpc-js');
const messages = { ...fromSdk('./proto/language_pb'), ...fromSdk('./proto/plugin_pb') };

// The SDK's runner exits with this once it has logged the program's error itself.
const ERROR_WAS_LOGGED = 32;

function runnerArguments(request) {
  const { monitorAddress, organization, project, stack, pwd, parallel, dryrun, info } = request.toObject();
  return [
    fromSdk.resolve('./cmd/run'),
    ...['--engine', process.argv.at(-1), '--monitor', monitorAddress, '--parallel', String(parallel)],
    ...['--organization', organization, '--project', project, '--stack', stack],
    ...['--root-directory', info.rootDirectory, '--pwd', pwd],
    ...(dryrun ? ['--dry-run'] : []),
    info.entryPoint,
  ];
}

function runnerEnvironment(request) {
  const options = request.getInfo().getOptions()?.toJavaScript() ?? {};
  return {
    ...process.env,
    PULUMI_NODEJS_TYPESCRIPT: options.typescript === false ? '' : 'true',
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
  };
}

const host = new grpc.Server();
host.addService(fromSdk('./proto/language_grpc_pb').LanguageRuntimeService, {
  getPluginInfo: (_, answer) => answer(null, new messages.PluginInfo()),
  getRequiredPlugins: (_, answer) => answer(null, new messages.GetRequiredPluginsResponse()),
  run({ request }, answer) {
    const options = { stdio: 'inherit', env: runnerEnvironment(request) };
    spawn(process.execPath, runnerArguments(request), options).on('exit', (code, signal) => {
      const result = new messages.RunResponse().setBail(code === ERROR_WAS_LOGGED);
      if (code !== 0 && !result.getBail()) result.setError(`The program ended with ${signal ?? code}.`);
      answer(null, result);
    });
  },
});
host.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  process.stdout.write(`${port}\n`);
});
