import { InvalidValue } from './errors';
import { quote } from './text';

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Go's units, with both of Unicode's letters mu. A longer name comes before any that it starts with. */
const GO_UNIT_SECONDS = {
  ns: 1e-9,
  us: 1e-6,
  '\u00b5s': 1e-6,
  '\u03bcs': 1e-6,
  ms: 1e-3,
  s: 1,
  m: MINUTE,
  h: HOUR,
};
const UNIT_SECONDS: Record<string, number> = { ...GO_UNIT_SECONDS, d: DAY };
const LONGEST_TEXT = 64;
const LONGEST_SECONDS = 100 * 365 * DAY;

const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;
const BARE_NUMBER = new RegExp(`^${NUMBER}$`);
const TERM = new RegExp(String.raw`${NUMBER}\s*(${Object.keys(UNIT_SECONDS).join('|')})\s*`, 'gy');
const GO_DURATION = new RegExp(`^[-+]?(0|(${NUMBER}(${Object.keys(GO_UNIT_SECONDS).join('|')}))+)$`);

/** Whether Go's `time.ParseDuration` takes the text, which it does with no spaces, capitals or days. */
export const isGoDuration = (text: string): boolean => GO_DURATION.test(text);

function secondsIn(signed: string): number {
  const text = signed.replace(/^[-+]/, '');
  return signed.startsWith('-') ? -unsignedSeconds(text) : unsignedSeconds(text);
}

function unsignedSeconds(text: string): number {
  if (text === '' || text.length > LONGEST_TEXT) return NaN;
  if (BARE_NUMBER.test(text)) return Number(text);
  const terms = [...text.matchAll(TERM)];
  if (terms.map(([term]) => term).join('') !== text) return NaN;
  return terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_SECONDS[unit] ?? NaN), 0);
}

/** Seconds, to the millisecond, from a number of seconds or text such as "90", "90s", "1m30s" or "7d". */
export function parseDuration(value: unknown): number {
  const seconds = typeof value === 'string' ? secondsIn(value.trim().toLowerCase()) : value;
  if (typeof seconds !== 'number' || !(seconds >= 0 && seconds <= LONGEST_SECONDS)) {
    throw new InvalidValue(
      `${typeof value === 'number' ? value : quote(value)} is not a duration.`,
      'Give seconds, or a number with a unit: 60, "60s", "1m30s" or "1h".',
    );
  }
  // Zero turns a wait off, so nothing else is rounded to it.
  return Math.max(seconds > 0 ? 1 : 0, Math.round(seconds * 1000)) / 1000;
}

/** The text in which Go prints a duration: "45s", "1m0s", "1h0m0s". */
export function formatGoDuration(seconds: number): string {
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)}ms`;
  const hours = seconds >= HOUR ? `${Math.floor(seconds / HOUR)}h` : '';
  const minutes = seconds >= MINUTE ? `${Math.floor((seconds % HOUR) / MINUTE)}m` : '';
  return `${hours}${minutes}${Math.round((seconds % MINUTE) * 1000) / 1000}s`;
}

/** The shortest exact text that both `parseDuration` and Go read: "90s", "2m", "168h". */
export function formatDuration(seconds: number): string {
  if (seconds > 0 && seconds % HOUR === 0) return `${seconds / HOUR}h`;
  if (seconds > MINUTE && seconds % MINUTE === 0) return `${seconds / MINUTE}m`;
  return `${seconds}s`;
}

/** For people, in its two largest units: "1h 2m", "7d". */
export function roughDuration(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = [
    `${Math.floor(whole / DAY)}d`,
    `${Math.floor((whole % DAY) / HOUR)}h`,
    `${Math.floor((whole % HOUR) / MINUTE)}m`,
    `${whole % MINUTE}s`,
  ];
  const isSome = (part: string): boolean => !part.startsWith('0');
  return parts.slice(parts.findIndex(isSome)).slice(0, 2).filter(isSome).join(' ') || '0s';
}
