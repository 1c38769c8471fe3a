/** What the two clouds' list filters have in common: their words, their limits and their refusal. */
import { quote } from '../../policy/text';
import { ApiError } from './errors';

export type Predicate = (item: unknown) => boolean;

const LONGEST_FILTER = 8000;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/y;

export class FilterText {
  private position = 0;

  constructor(private readonly text: string) {
    if (text.length > LONGEST_FILTER) this.fail(`It is longer than ${LONGEST_FILTER} characters`);
  }

  /** Consumes what a sticky `pattern` matches next, after any white space. */
  take(pattern: RegExp): string | undefined {
    while (/\s/.test(this.text.charAt(this.position))) this.position++;
    pattern.lastIndex = this.position;
    const [match] = pattern.exec(this.text) ?? [];
    this.position += match?.length ?? 0;
    return match;
  }

  expect(pattern: RegExp, what: string): string {
    return this.take(pattern) ?? this.fail(`Expected ${what} at character ${this.position + 1}`);
  }

  /** The inside of a quoted string, with its backslashes. */
  quoted(): string | undefined {
    return this.take(QUOTED)?.slice(1, -1);
  }

  atEnd(): boolean {
    return this.take(/$/y) !== undefined;
  }

  fail(problem: string): never {
    throw new ApiError('invalid', `Invalid list filter ${quote(this.text)}. ${problem}.`);
  }
}

export const unescaped = (text: string): string => text.replace(/\\(.)/g, '$1');
