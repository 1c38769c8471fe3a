// The same job, but it never looks for a notice, and on SIGTERM it wants to finish its ten-minute batch first.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');

const FILE = process.env.CHECKPOINT ?? 'checkpoint.json';
const STEPS_PER_BATCH = 60_000;

let step = existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')).step : 0;
let isStopping = false;
console.log(`starting at step ${step}`);

process.on('SIGTERM', () => (isStopping = true));
setInterval(() => {
  if (++step % STEPS_PER_BATCH !== 0) return;
  writeFileSync(FILE, JSON.stringify({ step }));
  console.log(`saved step ${step}`);
  if (isStopping) process.exit(0);
}, 10);
