import { quote } from '../../policy/text';
import { ApiError } from './errors';

const TOKEN = /^[-\w]{1,400}$/;

export interface Paging {
  size: number;
  /** The key of the page's first item. */
  from: string;
}

export function readPaging(
  query: URLSearchParams,
  sizeName: string,
  sizes: { usual: number; largest: number },
): Paging {
  const size = query.get(sizeName) ?? '0';
  if (!/^\d+$/.test(size) || Number(size) > sizes.largest) {
    throw new ApiError(
      'invalid',
      `Invalid value for ${sizeName}: ${quote(size)}. It must be 0 to ${sizes.largest}.`,
    );
  }
  const token = query.get('pageToken') ?? '';
  const key = Buffer.from(token, 'base64url').toString();
  if (token !== '' && !(TOKEN.test(token) && /^>[ -~]+$/.test(key))) {
    throw new ApiError('invalid', `Invalid value for pageToken: ${quote(token)}.`);
  }
  return { size: Number(size) || sizes.usual, from: key.slice(1) };
}

/** One page of what `select` makes of the entries. Tokens are keys, so a change between pages skips nothing. */
export function pageOf<Row, Item>(
  entries: Iterable<[string, Row]>,
  size: number,
  select: (row: Row) => Item | undefined,
): { items: Item[]; nextPageToken?: string } {
  const items: Item[] = [];
  for (const [key, row] of entries) {
    const item = select(row);
    if (item === undefined) continue;
    if (items.length === size) return { items, nextPageToken: Buffer.from(`>${key}`).toString('base64url') };
    items.push(item);
  }
  return { items };
}

/** Both clouds leave an empty list out. */
export const unlessEmpty = <T>(items: T[] | undefined): T[] | undefined =>
  items?.length ? items : undefined;
