// The types of `hostward/cdktn` are those of `hostward/cdktf`, on the fork's classes.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './root';

const fork = path.join(ROOT, 'dist/types/sdk/cdktn');
cpSync(path.join(ROOT, 'dist/types/sdk/cdktf'), fork, { recursive: true });
for (const name of readdirSync(fork, { recursive: true, encoding: 'utf8' })) {
  const file = path.join(fork, name);
  if (name.endsWith('.d.ts'))
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(['"])cdktf\1/g, "'cdktn'"));
}
