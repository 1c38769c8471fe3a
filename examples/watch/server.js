const { createServer } = require('node:http');
const { watchMaintenance } = require('hostward/watch');

// The load balancer's health check fails from the notice until the all-clear.
let isReady = true;
const server = createServer((request, response) => response.writeHead(isReady ? 200 : 503).end());
server.listen(process.env.PORT ?? 8080, process.env.HOST, () => console.log(`port ${server.address().port}`));

const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());

watchMaintenance({
  signal: stop.signal,
  onMigrate: () => (isReady = false),
  onTerminate: () => (isReady = false),
  onClear: () => (isReady = true),
}).then(() => server.close());
