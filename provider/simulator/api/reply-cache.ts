import { MEBIBYTE } from './body';
import type { Reply } from './call';

const MOST_CHARACTERS = 32 * MEBIBYTE;

/** The replies to reads, by URL, for as long as no process writes to the world. */
export class ReplyCache {
  private readonly replies = new Map<string, Reply>();
  private version = -1;
  private characters = 0;

  get(version: number, url: string): Reply | undefined {
    return version === this.version ? this.replies.get(url) : undefined;
  }

  put(version: number, url: string, reply: Reply): void {
    if (version !== this.version || this.characters > MOST_CHARACTERS) {
      this.replies.clear();
      this.version = version;
      this.characters = 0;
    }
    this.replies.set(url, reply);
    this.characters += url.length + reply.body.length;
  }
}
