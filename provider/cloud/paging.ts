import { CloudError } from './errors';

/** Every page of a listing. A page may be empty and still have a next one. */
export async function* pages<Page extends { nextPageToken?: string }>(
  fetchPage: (pageToken: string | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  const seen = new Set<string>();
  let token: string | undefined;
  do {
    const page = await fetchPage(token);
    yield page;
    token = page.nextPageToken;
    if (token && seen.has(token))
      throw new CloudError('failed', 'The listing goes round in a circle. Try again.');
    if (token) seen.add(token);
  } while (token);
}
