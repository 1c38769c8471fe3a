import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ROOT, scratchDirectory } from './process';

/** An empty project that has hostward and both of CDKTF's cores installed. */
export function appDirectory() {
  const app = scratchDirectory();
  const modules = path.join(app, 'node_modules');
  mkdirSync(modules);
  symlinkSync(ROOT, path.join(modules, 'hostward'));
  for (const name of ['cdktf', 'cdktn', 'constructs', '@types'])
    symlinkSync(path.join(ROOT, 'node_modules', name), path.join(modules, name));
  return app;
}
