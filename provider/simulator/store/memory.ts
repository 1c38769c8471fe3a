import type { Store } from './store';

/** A store that lives and dies with its process. */
export class MemoryStore implements Store {
  private readonly values = new Map<string, string>();
  /** May still hold keys that were removed. Sorted when a walk needs it. */
  private readonly keys: string[] = [];
  private readonly listed = new Set<string>();
  private isSorted = true;
  private readonly overwritten = new Map<string, string | undefined>();

  read<T>(work: () => T): T {
    return work();
  }

  write<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      for (const [key, value] of this.overwritten) this.set(key, value);
      throw error;
    } finally {
      this.overwritten.clear();
    }
  }

  get(key: string): string | undefined {
    return this.values.get(key);
  }

  put(key: string, value: string | undefined): void {
    if (!this.overwritten.has(key)) this.overwritten.set(key, this.values.get(key));
    this.set(key, value);
  }

  remove(key: string): void {
    this.put(key, undefined);
  }

  *range(start: string, end: string): Generator<{ key: string; value: string }> {
    if (!this.isSorted) this.keys.sort();
    this.isSorted = true;
    for (let index = this.firstIndexFrom(start); ; index++) {
      const key = this.keys[index];
      if (key === undefined || key >= end) return;
      const value = this.values.get(key);
      if (value !== undefined) yield { key, value };
    }
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private set(key: string, value: string | undefined): void {
    if (value === undefined) this.values.delete(key);
    else this.values.set(key, value);
    if (this.listed.has(key)) return;
    this.listed.add(key);
    this.keys.push(key);
    this.isSorted = false;
  }

  private firstIndexFrom(start: string): number {
    let [low, high] = [0, this.keys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.keys[middle] ?? '') < start) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
