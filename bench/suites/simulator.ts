import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { emptyStore, fleetFile, serveStore, storeWith, vmIds } from '../support/cloud';
import { mebibytes, seconds, sideBySide, timed } from '../support/measure';
import { hostward, node, run, serve, type Command, type Server } from '../support/process';
import { growth, type Row } from '../support/report';

const CONNECTIONS = 16;
const LOAD_MS = 2000;

const BARE_SERVER = `const body = Buffer.from(process.argv[1]);
const server = http.createServer((_, reply) => reply.writeHead(200, { 'content-type': 'application/json', 'content-length': body.length }).end(body));
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

function copyOf(store: string): string {
  const copy = emptyStore();
  cpSync(store, copy, { recursive: true });
  return copy;
}

const sim = (store: string, ...args: string[]): Command => hostward('sim', ...args, '--simulator', store);

/** On bare sockets: an HTTP client would cost more than either server, and hide the difference. */
const readsPerSecond =
  ({ url }: Server, ids: readonly string[]) =>
  async (): Promise<number> => {
    const { host, hostname, port } = new URL(url);
    let reads = 0;
    const sockets = Array.from({ length: CONNECTIONS }, () => connect(Number(port), hostname));
    await Promise.all(sockets.map((socket) => once(socket, 'connect')));
    for (const socket of sockets) {
      const ask = (): boolean =>
        socket.write(`GET /compute/v1/${String(ids[reads % ids.length])} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
      socket.on('data', (chunk) => {
        if (!chunk.subarray(0, 12).includes('HTTP/1.1 200')) return;
        reads++;
        ask();
      });
      ask();
    }
    await sleep(LOAD_MS);
    for (const socket of sockets) socket.destroy();
    return (reads * 1000) / LOAD_MS;
  };

export async function* serving(): AsyncGenerator<Row> {
  const ids = vmIds(1000);
  const served = await serveStore(await storeWith(ids.length), 0);
  const bare = await serve(
    node('-e', BARE_SERVER, await (await fetch(`${served.url}/compute/v1/${String(ids[0])}`)).text()),
  );
  const [ours, theirs] = await sideBySide(3, readsPerSecond(served, ids), readsPerSecond(bare, ids));
  for (const server of [served, bare]) server.stop();
  const work = '`sim serve`, reading 1,000 instances in turn';
  yield { work, unit: 'reads/s', ours, beside: ['bare `node:http`', theirs], target: { atLeast: 0.5 } };
}

export async function* simulating(): AsyncGenerator<Row> {
  const [large, small] = [await storeWith(10_000), await storeWith(1000)];

  function maintainAll(): Promise<number> {
    const store = copyOf(large);
    return timed(async () => {
      await run(sim(store, 'event', '--all', 'maintenance'));
      if (!(await run(sim(store, 'advance', '2h'))).includes('Nothing is pending'))
        throw new Error('It did not end.');
    });
  }
  const [ours, bare] = await sideBySide(5, maintainAll, seconds(node('-e', '0')));
  const work = 'Maintenance of 10,000 VMs, fired and run to its end';
  yield { work, unit: 's', ours, beside: ['`node -e 0`', bare], target: { atMost: 50 } };

  const [largeFile, smallFile] = [fleetFile(10_000), fleetFile(1000)];
  const commands: Record<string, (store: string, file: string) => Command> = {
    '`status`': (store) => hostward('status', '--project', 'demo', '--simulator', store),
    '`sim load`': (_, file) => sim(emptyStore(), 'load', file),
    '`sim event --all`': (store) => sim(copyOf(store), 'event', '--all', 'maintenance'),
  };
  for (const [name, command] of Object.entries(commands)) {
    for (const [unit, measure] of [
      ['s', seconds],
      ['MiB', mebibytes],
    ] as const) {
      const figures = await sideBySide(
        3,
        () => measure(command(large, largeFile))(),
        () => measure(command(small, smallFile))(),
      );
      yield growth(name, unit, figures);
    }
  }
}

export async function* page(): AsyncGenerator<Row> {
  const [large, small] = [
    await serveStore(await storeWith(10_000), 0),
    await serveStore(await storeWith(1000), 0),
  ];
  const screenful =
    ({ url }: Server) =>
    async (): Promise<number> => {
      await run(sim(url, 'event', 'vm-0', 'background-update'));
      return 1000 * (await timed(async () => (await fetch(`${url}/sim/overview`)).text()));
    };
  yield growth(
    "The page's answer after a change",
    'ms',
    await sideBySide(5, screenful(large), screenful(small)),
  );
  for (const server of [large, small]) server.stop();
}
