import type { Clock } from '../../control/contract';
import { ROWS_PER_PAGE, type Group, type Overview } from '../contract';
import { showDetails } from './details';
import { byId, fill, setUsable } from './dom';
import { groupButtons } from './groups';
import { control, readOverview, readVm } from './simulator';
import { VmTable } from './table';
import { count, dateAndTime } from './words';

const POLL_MS = 250;
const NO_VMS =
  'No VMs yet. Run "pulumi up", "terraform apply" or "hostward sim load" against this simulator.';

/** What the user has asked to see. */
interface View {
  search: string;
  group: Group;
  offset: number;
  chosenId?: string;
}

/** Keeps the page in step with the simulator and with the user's choices. */
export class Dashboard {
  view: View = { search: '', group: 'all', offset: 0 };
  private shown: Clock | undefined;
  private latestRefresh = Promise.resolve();
  private refreshes = 0;
  private readonly table = new VmTable(byId('rows'), (id) => void this.open(id));
  private readonly showGroups = groupButtons(byId('groups'), (group) => void this.look({ group, offset: 0 }));

  async follow(): Promise<never> {
    for (;;) {
      const started = performance.now();
      const clock = await control.clock().catch(() => undefined);
      if (!clock || clock.revision !== this.shown?.revision || clock.now !== this.shown.now)
        await this.refresh();
      // A large fleet takes longer to read, and the simulator must have time left for its real clients.
      const restMs = Math.max(POLL_MS, 3 * (performance.now() - started));
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
  }

  async look(change: Partial<View>): Promise<void> {
    this.view = { ...this.view, ...change };
    await this.refresh();
    if ('offset' in change) byId('scroller').scrollTop = 0;
  }

  async close(): Promise<void> {
    if (this.view.chosenId !== undefined) this.table.focus(this.view.chosenId);
    await this.look({ chosenId: undefined });
  }

  /** Resolves once the page shows the view, be it through a later refresh that overtakes this one. */
  async refresh(): Promise<void> {
    this.latestRefresh = this.readAndShow(++this.refreshes);
    for (let awaited; awaited !== this.latestRefresh;) await (awaited = this.latestRefresh);
  }

  private async readAndShow(refresh: number): Promise<void> {
    const { chosenId, ...query } = this.view;
    try {
      const overview = await readOverview(query);
      const chosen = chosenId === undefined ? undefined : await readVm(chosenId);
      if (refresh !== this.refreshes) return;
      this.showFleet(overview);
      byId('details').hidden = !chosen;
      if (chosen) showDetails(...chosen, overview.now);
    } catch {
      this.shown = undefined;
      fill(byId('alert'), 'The simulator does not answer, so this may be out of date. Trying again.');
    }
  }

  private async open(chosenId: string): Promise<void> {
    await this.look({ chosenId });
    byId('details').focus();
  }

  private showFleet(overview: Overview): void {
    const { now, nextChange, zonesDown, total, counts, offset, rows } = overview;
    const matching = counts[this.view.group] ?? 0;
    this.shown = overview;
    this.view.offset = offset;
    fill(byId('now'), `${dateAndTime(now)} UTC`);
    fill(byId('alert'), ...zonesDown.map((zone) => `${zone} is down. `));
    this.showGroups(counts, this.view.group);
    this.table.show(overview, this.view.chosenId);
    fill(byId('empty'), ...(matching > 0 ? [] : [total > 0 ? 'No VM matches.' : NO_VMS]));
    fill(
      byId('range'),
      `${count(Math.min(offset + 1, matching))}–${count(offset + rows.length)} of ${count(matching)}`,
    );
    setUsable(byId('previous'), offset > 0);
    setUsable(byId('next'), offset + ROWS_PER_PAGE < matching);
    setUsable(byId('next-change'), nextChange !== undefined);
    setUsable(byId('fire-all'), total > 0);
  }
}
