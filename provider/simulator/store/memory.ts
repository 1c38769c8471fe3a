import type { Store } from './store';

/** Up to so many new keys are quicker to insert one by one than to sort in. */
const FEW_KEYS = 100;

/** A store that lives and dies with its process. */
export class MemoryStore implements Store {
  private readonly values = new Map<string, string>();
  /** May still hold keys that were removed. Sorted. */
  private keys: string[] = [];
  private readonly listed = new Set<string>();
  /** They join `keys` when a walk needs them. */
  private readonly newKeys: string[] = [];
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
    const added = this.newKeys.splice(0);
    if (added.length > FEW_KEYS) this.keys = this.keys.concat(added).sort();
    else for (const key of added) this.keys.splice(this.firstIndexFrom(key), 0, key);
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
    this.newKeys.push(key);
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
