import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { httpTransport } from '../../provider/cloud/http-transport';

test('a reply without end is cut off at 400 MiB', async () => {
  const chunk = Buffer.alloc(2 ** 20);
  const server = createServer((_request, response) => {
    new Readable({
      read() {
        this.push(chunk);
      },
    }).pipe(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    await expect(httpTransport({ method: 'GET', url, headers: {}, timeoutMs: 60_000 })).rejects.toThrow(
      'larger than 400 MiB',
    );
  } finally {
    server.close();
  }
});
