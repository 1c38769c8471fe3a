/** `pulumi-resource-hostward`. The engine's address is its last argument, and its own port its first line. */
import { createServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { LARGE_MESSAGES, serveUnary } from '../../wire/grpc';
import { endWithParent } from '../../wire/parent';
import { engineLog } from './engine-log';
import { providerService } from './provider';

const engineAddress = process.argv.slice(2).at(-1) ?? '';
if (!/:\d+$/.test(engineAddress)) {
  console.error('This is a plugin, which Pulumi starts. See: hostward install pulumi');
  process.exit(1);
}

endWithParent();
const server = createServer(LARGE_MESSAGES);
serveUnary(server, providerService(engineLog(engineAddress)));
server.listen(0, '127.0.0.1', () => process.stdout.write(`${(server.address() as AddressInfo).port}\n`));
