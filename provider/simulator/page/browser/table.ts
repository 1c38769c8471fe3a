import { plural } from '../../../policy/text';
import type { VmView } from '../../control/contract';
import type { Overview } from '../contract';
import { button, element, fill, type Content } from './dom';
import { stageBar } from './timeline';
import { actionOf, noticeOf, policyOf, whatIsNext } from './words';

const note = (text: string): HTMLElement => element('div', 'note', text);

function findingsBadge({ findings }: VmView): Content[] {
  if (findings.length === 0) return [];
  const severity = findings.some((finding) => finding.severity === 'error') ? 'error' : 'warning';
  return [' ', element('span', `badge ${severity}`, plural(findings.length, 'finding'))];
}

function cellsOf({ vm, timeline }: Overview['rows'][number], now: string): Content[][] {
  const [policy, policyNote] = policyOf(vm);
  const { maintenance } = vm.outcome;
  return [
    [element('code', '', policy), ...findingsBadge(vm), note(policyNote)],
    [
      actionOf(maintenance),
      note(noticeOf(maintenance) + (maintenance.localSsd === 'lost' ? ', loses SSD data' : '')),
    ],
    [element('span', `badge phase ${vm.phase}`, vm.phase), note(whatIsNext(vm, now))],
    [stageBar(timeline, now)],
  ];
}

/** The list of VMs. A VM keeps its row through updates, and so the keyboard keeps its place. */
export class VmTable {
  private rows = new Map<string, HTMLTableRowElement>();

  constructor(
    private readonly body: HTMLElement,
    private readonly onChoose: (id: string) => void,
  ) {
    body.addEventListener('keydown', (event) => this.moveFocus(event));
  }

  show({ rows, now }: Overview, chosenId: string | undefined): void {
    const earlier = this.rows;
    this.rows = new Map();
    for (const data of rows) {
      const { vm } = data;
      const row = earlier.get(vm.id) ?? this.newRow(vm.id);
      this.rows.set(vm.id, row);
      row.ariaCurrent = String(vm.id === chosenId);
      const contents = [[vm.name || vm.id], [`${vm.machine} · ${vm.zone}`], ...cellsOf(data, now)];
      row.querySelectorAll('th > *, td').forEach((slot, index) => fill(slot, ...(contents[index] ?? [])));
    }
    for (const [id, row] of earlier) if (!this.rows.has(id)) row.remove();
    [...this.rows.values()].forEach((row, index) => {
      if (this.body.children[index] !== row) this.body.insertBefore(row, this.body.children[index] ?? null);
    });
    const names = this.names();
    this.setTabStop(names.find((name) => name.tabIndex === 0) ?? names[0]);
  }

  focus(id: string): void {
    this.rows.get(id)?.querySelector('button')?.focus();
  }

  private newRow(id: string): HTMLTableRowElement {
    const name = button('', () => this.setTabStop(name));
    name.tabIndex = -1;
    const heading = Object.assign(element('th', '', name, note('')), { scope: 'row' });
    const row = element('tr', '', heading, ...Array.from({ length: 4 }, () => element('td', '')));
    row.addEventListener('click', () => this.onChoose(id));
    return row;
  }

  private names(): HTMLButtonElement[] {
    return [...this.body.querySelectorAll('button')];
  }

  /** The whole table is one stop for Tab, and the arrows move inside it. */
  private setTabStop(stop: HTMLElement | undefined): void {
    for (const name of this.names()) name.tabIndex = name === stop ? 0 : -1;
  }

  private moveFocus(event: KeyboardEvent): void {
    const names = this.names();
    const index = names.findIndex((name) => name === event.target);
    const targets: Record<string, number> = {
      ArrowUp: index - 1,
      ArrowDown: index + 1,
      Home: 0,
      End: names.length - 1,
    };
    const target = names[targets[event.key] ?? -1];
    if (!target) return;
    event.preventDefault();
    this.setTabStop(target);
    target.focus();
  }
}
