import { once } from 'node:events';
import { createServer } from 'node:http2';
import { promisify } from 'node:util';
import { Client, credentials, status } from '@grpc/grpc-js';
import { LARGE_MESSAGES, serveUnary } from '../../provider/wire/grpc';

let server, client;
const same = (bytes) => bytes;
const call = (method, message) =>
  promisify(client.makeUnaryRequest.bind(client))(`/test.Service/${method}`, same, same, message);

beforeAll(async () => {
  server = createServer(LARGE_MESSAGES);
  const methods = {
    '/test.Service/Echo': same,
    '/test.Service/Fail': () => Promise.reject(new Error('nö\n')),
  };
  serveUnary(server, new Map(Object.entries(methods)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  client = new Client(`127.0.0.1:${server.address().port}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
  });
});

afterAll(() => {
  client.close();
  server.close();
});

test.each([0, 1, 70_000, 40 * 2 ** 20])("gRPC's own client gets back a message of %d bytes", async (size) => {
  const message = Buffer.alloc(size, 'abc');
  expect(message.equals(await call('Echo', message))).toBe(true);
});

test('a method that is not served says so, which is how the engine finds out what is optional', async () => {
  await expect(call('Other', Buffer.alloc(0))).rejects.toMatchObject({ code: status.UNIMPLEMENTED });
});

test('a method that throws fails its call with the reason', async () => {
  await expect(call('Fail', Buffer.alloc(0))).rejects.toMatchObject({
    code: status.INTERNAL,
    details: 'nö\n',
  });
});
