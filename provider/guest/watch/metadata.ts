import { Agent, get, type IncomingMessage } from 'node:http';
import { InvalidValue } from '../../policy/errors';
import { quote } from '../../policy/text';

/** Both clouds answer here, and an address needs no working resolver. */
const LINK_LOCAL_HOST = '169.254.169.254';
const LONGEST_BODY_CHARACTERS = 16 * 1024;
/** Short, because a connection that died in silence goes unnoticed for as long as a poll may last. */
const LONG_POLL_SECONDS = 10;
const ANSWER_SECONDS = 3;

export interface Reply {
  status: number;
  body: string;
  etag?: string;
}

/** Where the metadata service is: at `host`, else at GCE_METADATA_HOST, else at its usual address. */
export function metadataOrigin(host = process.env.GCE_METADATA_HOST ?? ''): string {
  const text = `http://${host.trim().replace(/^http:\/\//i, '') || LINK_LOCAL_HOST}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidValue(
    `${quote(host)} is not the address of a metadata service.`,
    'Give HOST or HOST:PORT.',
  );
}

async function readReply(response: IncomingMessage): Promise<Reply> {
  let body = '';
  for await (const chunk of response.setEncoding('utf8')) {
    body += chunk as string;
    if (body.length > LONGEST_BODY_CHARACTERS) {
      throw new Error(`the answer is longer than ${LONGEST_BODY_CHARACTERS} characters`);
    }
  }
  return { status: response.statusCode ?? 0, body: body.trim(), etag: response.headers.etag };
}

export class MetadataClient {
  // The global agent may have been told to use a proxy, whose own VM would then answer.
  private readonly agent = new Agent({ keepAlive: true });

  constructor(private readonly origin: string) {}

  /** Reads a key of the instance. With `lastEtag`, the service holds its answer until the value changes. */
  read(path: string, lastEtag: string | undefined): Promise<Reply> {
    const url = new URL(`/computeMetadata/v1/instance/${path}`, this.origin);
    let limitSeconds = ANSWER_SECONDS;
    if (lastEtag !== undefined) {
      url.searchParams.set('wait_for_change', 'true');
      url.searchParams.set('last_etag', lastEtag);
      url.searchParams.set('timeout_sec', String(LONG_POLL_SECONDS));
      limitSeconds += LONG_POLL_SECONDS;
    }
    return new Promise((resolve, reject) => {
      const request = get(url, { agent: this.agent, headers: { 'Metadata-Flavor': 'Google' } });
      const giveUp = (): void => void request.destroy(new Error(`no answer in ${limitSeconds}s`));
      const timer = setTimeout(giveUp, limitSeconds * 1000);
      request.on('response', (response) => void readReply(response).then(resolve, reject));
      request.on('error', reject);
      request.on('close', () => {
        clearTimeout(timer);
        // A switch of protocols ends a request with neither a response nor an error.
        setImmediate(reject, new Error('the connection closed with no answer'));
      });
    });
  }

  /** Fails the reads that are under way. */
  close(): void {
    this.agent.destroy();
  }
}
