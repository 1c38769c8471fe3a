import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './process';

/** The code blocks of one language in a page of the manual. */
export function snippets(page, language) {
  const text = readFileSync(path.join(ROOT, 'docs', page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`{3}${language}\n([^]*?)^\`{3}`, 'gm'))].map(([, code]) => code);
}
