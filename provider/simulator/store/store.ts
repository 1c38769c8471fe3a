/** Ordered text, by key. All else is reached inside `read` or `write`, whose work must be synchronous. */
export interface Store {
  /** Sees every write that any process has finished, and no part of one that it has not. */
  read<T>(work: () => T): T;
  /** Keeps all that `work` did or, if it throws, none of it. */
  write<T>(work: () => T): T;
  get(key: string): string | undefined;
  put(key: string, value: string): void;
  remove(key: string): void;
  /** The entries from `start` up to, but without, `end`. Nothing may be written until the walk is over. */
  range(start: string, end: string): Iterable<{ key: string; value: string }>;
  close(): Promise<void>;
}

const LAST_CHARACTER = '\uffff';

/** The records of one kind, as JSON. */
export class Table<Row> {
  constructor(
    private readonly store: () => Store,
    private readonly name: string,
  ) {}

  get(key: string): Row | undefined {
    const text = this.store().get(`${this.name}/${key}`);
    return text === undefined ? undefined : (JSON.parse(text) as Row);
  }

  put(key: string, row: Row): void {
    this.store().put(`${this.name}/${key}`, JSON.stringify(row));
  }

  remove(key: string): void {
    this.store().remove(`${this.name}/${key}`);
  }

  /** The rows whose key starts with `prefix`, in order, from the key `prefix + from` on. Keys lack the prefix. */
  *entries(prefix = '', from = ''): Generator<[key: string, row: Row]> {
    const start = `${this.name}/${prefix}`;
    for (const { key, value } of this.store().range(start + from, start + LAST_CHARACTER)) {
      yield [key.slice(start.length), JSON.parse(value) as Row];
    }
  }

  rows(prefix = ''): Row[] {
    return Array.from(this.entries(prefix), ([, row]) => row);
  }

  clear(prefix = ''): void {
    for (const [key] of [...this.entries(prefix)]) this.remove(prefix + key);
  }
}

/** A whole number as part of a key, so that keys sort as the numbers do. */
export const sortable = (number: number): string => String(number).padStart(15, '0');
