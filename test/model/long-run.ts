/** `npm run test:model`. It runs outside jest, whose sandbox doubles the time. */
import { playBatch } from './batch';

const { MODEL_SEQUENCES = '100000', MODEL_SEED = '1' } = process.env;

async function main() {
  const counts = { sequences: 0 };
  for (let seed = Number(MODEL_SEED); counts.sequences < Number(MODEL_SEQUENCES); seed++) {
    try {
      await playBatch(seed, counts);
      console.log(`Seed ${seed} passed: ${counts.sequences} sequences so far.`);
    } catch (error) {
      console.error(error);
      process.exitCode = 1;
    }
  }
  console.table(counts);
}

void main();
