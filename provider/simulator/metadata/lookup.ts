/** One path of a metadata tree, as the service answers it. */
import type { Reply } from '../api/call';
import type { MetadataTree } from '../control/contract';
import { numericId } from '../world/chance';
import { NOTHING_PENDING, type NothingPending } from './nothing-pending';

type Node = MetadataTree | string;

const ROOT = /^\/computeMetadata\/v1(\/|$)/;
const UPCOMING = 'upcoming-maintenance';

export function reply(
  status: number,
  body: string,
  { isJson = false } = {},
): Reply & Required<Pick<Reply, 'headers'>> {
  const headers = {
    'metadata-flavor': 'Google',
    'content-type': isJson ? 'application/json' : 'application/text',
    etag: BigInt(numericId(0, body)).toString(16),
  };
  return { status, body, headers };
}

function find(tree: MetadataTree | undefined, names: string[]): Node | undefined {
  return names.reduce<Node | undefined>(
    (node, name) => (typeof node === 'object' && Object.hasOwn(node, name) ? node[name] : undefined),
    tree,
  );
}

/** In JSON the service's own names are in camel case, and the user's attributes as they were given. */
function asJson(node: Node, name = ''): unknown {
  if (typeof node === 'string') return name === UPCOMING && node !== 'NONE' ? JSON.parse(node) : node;
  if (name === 'attributes') return node;
  const camelCase = (key: string): string =>
    key.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(
    Object.entries(node).map(([key, member]) => [camelCase(key), asJson(member, key)]),
  );
}

function asLines(node: Node, path: string[] = []): string[] {
  if (typeof node === 'string') return [`${path.join('/')} ${node}\n`];
  return Object.entries(node).flatMap(([name, member]) => asLines(member, [...path, name]));
}

function directory(node: MetadataTree, name: string | undefined, query: URLSearchParams): Reply {
  const alt = query.get('alt');
  if (isOn(query, 'recursive')) {
    return alt === 'text'
      ? reply(200, asLines(node).join(''))
      : reply(200, JSON.stringify(asJson(node, name)), { isJson: true });
  }
  if (isOn(query, 'wait_for_change')) return reply(400, 'Waiting on a directory needs recursive=true.');
  const names = Object.entries(node).map(([key, member]) => (typeof member === 'string' ? key : `${key}/`));
  return alt === 'json'
    ? reply(200, JSON.stringify(names), { isJson: true })
    : reply(200, names.map((key) => `${key}\n`).join(''));
}

export const isOn = (query: URLSearchParams, name: string): boolean =>
  query.get(name)?.toLowerCase() === 'true';

export function lookUp(
  tree: MetadataTree | undefined,
  { pathname, searchParams: query }: URL,
  form: NothingPending,
): Reply {
  if (pathname === '/' && tree) return reply(200, 'computeMetadata/\n');
  const names = pathname.replace(ROOT, '').split('/').filter(Boolean);
  const node = ROOT.test(pathname) ? find(tree, names) : undefined;
  const alt = query.get('alt');
  if (node === undefined) return reply(404, 'Not found.');
  if (![null, 'json', 'text'].includes(alt) || !/^\d*$/.test(query.get('timeout_sec') ?? '')) {
    return reply(400, 'alt is json or text, and timeout_sec a whole number.');
  }
  if (typeof node === 'object') return directory(node, names.at(-1), query);
  if (names.join('/') !== `instance/${UPCOMING}`) {
    return alt === 'json' ? reply(200, JSON.stringify(node), { isJson: true }) : reply(200, node);
  }
  return node === 'NONE'
    ? reply(NOTHING_PENDING[form].status, NOTHING_PENDING[form].body)
    : reply(200, node, { isJson: true });
}
