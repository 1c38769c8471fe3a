export type Values = Record<string, unknown>;

export function isRecord(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const keysOf = <T extends object>(record: T): (keyof T & string)[] =>
  Object.keys(record) as (keyof T & string)[];

/** Maps each value, and leaves out those that map to `undefined`. */
export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  map: (value: From, key: string) => To | undefined,
): Record<string, To> {
  const entries: [string, To][] = [];
  for (const [key, value] of Object.entries(record)) {
    const mapped = map(value, key);
    if (mapped !== undefined) entries.push([key, mapped]);
  }
  return Object.fromEntries(entries);
}

/** The members of `record` that are named and present. */
export function pick<T extends object>(record: T, keys: readonly (keyof T)[]): Partial<T> {
  const present = keys.filter((key) => record[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, record[key]])) as Partial<T>;
}

/** The members of `wanted` whose value `current` does not have. */
export function differing<T extends object>(current: T, wanted: Partial<T>): Partial<T> {
  return pick(
    wanted,
    keysOf(wanted).filter((key) => wanted[key] !== current[key]),
  );
}
