/** The licences of the libraries that are bundled, which must travel with the bundles. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { ROOT } from './root';

const PACKAGE_OF_FILE = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(directory: string): string {
  const read = (file: string): string => readFileSync(path.join(directory, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  // Some libraries have their licence only at the end of their README.
  const texts = files.length > 0 ? files.map(read) : /^#*\s*License\b[^]*/im.exec(read('README.md'));
  if (!texts) throw new Error(`The library in ${directory} is bundled, but its licence was not found.`);
  return [`== ${name} ${version} (${license}) ==`, ...texts].join('\n\n');
}

export function writeLicences(bundles: readonly Metafile[]): void {
  const files = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const libraries = new Set(files.flatMap((file) => PACKAGE_OF_FILE.exec(file)?.[0] ?? []));
  const notices = new Set([...libraries].map((directory) => noticeOf(path.resolve(ROOT, directory))));
  const text = ["hostward's bundles include these libraries.", ...[...notices].sort()].join('\n\n\n');
  writeFileSync(path.join(ROOT, 'dist/THIRD-PARTY-LICENSES.txt'), `${text}\n`);
}
