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
  let result: Record<string, To> = {};
  for (const key of Object.keys(record)) {
    const mapped = map(record[key] as From, key);
    if (mapped === undefined) continue;
    // Assigning to this one key would set the prototype.
    if (key === '__proto__') result = { ...result, [key]: mapped };
    else result[key] = mapped;
  }
  return result;
}

/** The members of `record` that are named and present. */
export function pick<T extends object>(record: T, keys: readonly (keyof T)[]): Partial<T> {
  const result: Partial<T> = {};
  for (const key of keys) if (record[key] !== undefined) result[key] = record[key];
  return result;
}

/** The members of `wanted` whose value `current` does not have. */
export function differing<T extends object>(current: T, wanted: Partial<T>): Partial<T> {
  return pick(
    wanted,
    keysOf(wanted).filter((key) => wanted[key] !== current[key]),
  );
}
