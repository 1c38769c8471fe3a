// A job that saves its progress when maintenance is near, and takes it up again after the restart.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { watchMaintenance } = require('hostward/watch');

const FILE = process.env.CHECKPOINT ?? 'checkpoint.json';

let step = existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')).step : 0;
console.log(`starting at step ${step}`);
setInterval(() => step++, 10);

function checkpointAndExit() {
  // A rename is atomic, so a power-off in the middle leaves the last checkpoint whole.
  writeFileSync(`${FILE}.new`, JSON.stringify({ step }), { flush: true });
  renameSync(`${FILE}.new`, FILE);
  console.log(`saved step ${step}`);
  process.exit(0);
}

// Some machines get no notice, only the soft power-off.
process.on('SIGTERM', checkpointAndExit);
watchMaintenance({ onTerminate: checkpointAndExit, onPreempt: checkpointAndExit });
