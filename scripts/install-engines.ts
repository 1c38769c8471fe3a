import { ENGINES, type EngineName } from './engines/engines';
import { ensureEngine } from './engines/install';

async function main(): Promise<void> {
  for (const name of Object.keys(ENGINES) as EngineName[]) {
    // gcloud is a large download that one test file needs.
    if (name !== 'gcloud' || process.env.CI === 'true') await ensureEngine(name);
  }
}

void main();
