import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/root';
import { directoryWith } from './process';

/** A project in which `hostward` and the engines' SDKs resolve. */
export function projectWith(files: Record<string, string>): string {
  const directory = directoryWith({ 'package.json': '{ "name": "bench", "version": "1.0.0" }', ...files });
  mkdirSync(path.join(directory, 'node_modules'));
  symlinkSync(ROOT, path.join(directory, 'node_modules/hostward'));
  for (const name of ['@pulumi', 'cdktf']) {
    symlinkSync(path.join(ROOT, 'node_modules', name), path.join(directory, 'node_modules', name));
  }
  return directory;
}
