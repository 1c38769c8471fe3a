import { closest, distance } from 'fastest-levenshtein';

const LONGEST_QUOTE = 120;

/** A user's value, fit to stand in a message: escaped, and cut short. */
export function quote(value: unknown): string {
  // Each member takes a character at least, so the rest of a huge or deep value would not be shown.
  let members = 0;
  const firstMembers = (_key: string, member: unknown): unknown =>
    members++ < LONGEST_QUOTE ? member : null;
  const text = (JSON.stringify(value, firstMembers) as string | undefined) ?? 'nothing';
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

/** "a", "a or b", "a, b or c". */
export function either(items: readonly (string | number)[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} or ${String(items.at(-1))}`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The candidate that `word` is probably a slip for. */
export function suggest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || word.length > LONGEST_QUOTE) return undefined;
  const best = closest(word, candidates);
  return distance(word, best) <= Math.max(1, best.length / 3) ? best : undefined;
}

export const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
