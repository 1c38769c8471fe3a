import pLimit from 'p-limit';
import type { Vm, VmClient } from './client';
import { CloudError } from './errors';

const READS_AT_ONCE = 8;
/** So many single reads pay for one page, which bounds the waste where most of a listing is not wanted. */
const READS_PER_PAGE = 3;
const FRESH_FOR_MS = 30_000;

interface Listing<Item> {
  pages: AsyncIterator<Item[]>;
  reads: number;
}

/**
 * Reads for plans, in which many VMs cost few requests: once several VMs of one project or folder have been
 * asked for, the rest come from its listing. A VM that no listing shows is still read by itself, so a
 * listing never makes one count as gone. Writes do not come this way.
 */
export class SharedReads<Machine, Policy> {
  private readonly inTurn = pLimit(READS_AT_ONCE);
  private readonly listings = new Map<string, Listing<Vm<Machine, Policy>>>();
  private readonly listed = new Map<string, { vm: Vm<Machine, Policy>; at: number }>();
  private readonly served = new Set<string>();
  private loading: Promise<void> | undefined;

  constructor(private readonly client: VmClient<Machine, Policy>) {}

  /** Asked for a second time, a VM is read afresh. */
  get(id: string): Promise<Vm<Machine, Policy> | undefined> {
    return this.inTurn(async () => {
      await this.loading;
      const entry = this.served.has(id) ? undefined : this.listed.get(id);
      this.served.add(id);
      this.listed.delete(id);
      if (entry && Date.now() - entry.at < FRESH_FOR_MS) return entry.vm;
      const vm = await this.client.get(id);
      if (vm) this.countRead(vm.scope);
      return vm;
    });
  }

  private countRead(scope: string): void {
    const listing = this.listings.get(scope) ?? { pages: this.client.neighbours(scope), reads: 0 };
    this.listings.set(scope, listing);
    if (this.loading || ++listing.reads % READS_PER_PAGE !== 0) return;
    this.loading = this.loadPage(listing).finally(() => (this.loading = undefined));
  }

  private async loadPage(listing: Listing<Vm<Machine, Policy>>): Promise<void> {
    try {
      const page = await listing.pages.next();
      for (const vm of page.done ? [] : page.value) this.listed.set(vm.id, { vm, at: Date.now() });
    } catch (error) {
      // Listing takes a permission that a policy does not need. Single reads carry on, and report for themselves.
      if (!(error instanceof CloudError)) throw error;
    }
  }
}
