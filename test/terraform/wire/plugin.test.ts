import { spawn } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:http2';
import path from 'node:path';
import tls from 'node:tls';
import { selfSignedIdentity } from '../../../provider/terraform/wire/certificate';
import { ROOT } from '../../support/process';

const pem = (der) => new X509Certificate(der).toString();

test('the plugin obeys the engine that started it, and no other client', async () => {
  const engine = selfSignedIdentity();
  const env = {
    ...process.env,
    TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
    PLUGIN_CLIENT_CERT: pem(engine.certificate),
  };
  const plugin = spawn(process.execPath, [path.join(ROOT, 'dist/plugins/terraform.js')], { env });
  const exited = once(plugin, 'exit');
  const [, , , socket, , certificate] = String(await once(plugin.stdout, 'data')).split('|');

  function shutDownAs(client) {
    const options = {
      path: socket,
      servername: 'localhost',
      ALPNProtocols: ['h2'],
      ca: pem(Buffer.from(certificate, 'base64')),
      ...(client && { key: client.key, cert: pem(client.certificate) }),
    };
    const session = connect('https://localhost', { createConnection: () => tls.connect(options) });
    const call = session.request({ ':method': 'POST', ':path': '/plugin.GRPCController/Shutdown' });
    return new Promise((resolve) => {
      session.on('error', () => undefined);
      call.on('error', () => undefined).on('close', () => resolve('refused'));
      call.on('response', () => resolve('obeyed')).end(Buffer.alloc(5));
    }).finally(() => session.destroy());
  }

  try {
    expect(await shutDownAs(undefined)).toBe('refused');
    expect(await shutDownAs(selfSignedIdentity())).toBe('refused');
    expect(await shutDownAs(engine)).toBe('obeyed');
    expect(await exited).toEqual([0, null]);
  } finally {
    plugin.kill();
  }
});
