import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Reply } from '../api/call';

const FILES = new Map([
  ['/', { name: 'index.html', type: 'text/html' }],
  ['/main.js', { name: 'main.js', type: 'text/javascript' }],
  ['/style.css', { name: 'style.css', type: 'text/css' }],
  ['/icon.svg', { name: 'icon.svg', type: 'image/svg+xml' }],
]);

/** The page loads only its own files, and the browser itself refuses to turn a string into markup. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** One of the page's files, which the build puts beside the bundle. Nothing for any other URL. */
export function pageFile(url: string): Promise<Reply> | undefined {
  const file = FILES.get(url.split('?', 1)[0] ?? '');
  if (!file) return undefined;
  const headers = {
    'content-type': `${file.type}; charset=utf-8`,
    'content-security-policy': CONTENT_SECURITY_POLICY,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-cache',
  };
  return readFile(path.join(__dirname, 'page', file.name), 'utf8').then((body) => ({
    status: 200,
    headers,
    body,
  }));
}
