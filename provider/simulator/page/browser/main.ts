import { roughDuration } from '../../../policy/duration';
import { messageOf } from '../../../policy/errors';
import { plural } from '../../../policy/text';
import { EVENT_KINDS, type EventKind, type Fired } from '../../control/contract';
import { ROWS_PER_PAGE } from '../contract';
import { Dashboard } from './dashboard';
import { button, byId, element, fill } from './dom';
import { control } from './simulator';
import { secondsBetween } from './words';

const dashboard = new Dashboard();
const search = byId('search') as HTMLInputElement;
const eventChoice = byId('event') as HTMLSelectElement;
let actions = Promise.resolve();

/** Changes the simulator, in the order of the clicks, and says what came of it. */
function act(change: () => Promise<string>): void {
  actions = actions.then(async () => {
    const said = await change().catch((error: unknown) => element('span', 'refusal', messageOf(error)));
    await dashboard.refresh();
    fill(byId('status'), said);
  });
}

function describeFired(kind: EventKind, { hit, skipped }: Fired): string {
  const [first] = skipped;
  const passedOver = first ? ` Skipped ${skipped.length}, such as ${first.name}: ${first.reason}` : '';
  return `Fired ${kind} on ${plural(hit, 'VM')}.${passedOver}`;
}

function fireOnChosen(kind: EventKind): void {
  const { chosenId = '' } = dashboard.view;
  act(async () => describeFired(kind, await control.fire(chosenId, kind)));
}

function fireOnAll(kind: EventKind): void {
  act(async () => describeFired(kind, await control.fireAll(kind)));
}

async function advance(duration: string): Promise<string> {
  await control.advance(duration);
  return `Moved the clock by ${duration}.`;
}

async function skipToNextChange(): Promise<string> {
  const { now, nextChange } = await control.clock();
  if (nextChange === undefined) return 'Nothing is due.';
  const seconds = secondsBetween(now, nextChange);
  await control.advance(seconds);
  return `Moved the clock by ${roughDuration(seconds)}.`;
}

function onClick(target: HTMLElement, handle: () => unknown): void {
  target.addEventListener('click', () => target.ariaDisabled !== 'true' && handle());
}

for (const step of document.querySelectorAll<HTMLElement>('[data-advance]')) {
  onClick(step, () => act(() => advance(step.dataset.advance ?? '')));
}
onClick(byId('next-change'), () => act(skipToNextChange));

eventChoice.append(...EVENT_KINDS.map((kind) => element('option', '', kind)));
onClick(byId('fire-all'), () => fireOnAll(eventChoice.value as EventKind));
byId('events').append(...EVENT_KINDS.map((kind) => button(kind, () => fireOnChosen(kind))));

search.addEventListener('input', () => void dashboard.look({ search: search.value, offset: 0 }));
onClick(byId('previous'), () => dashboard.look({ offset: dashboard.view.offset - ROWS_PER_PAGE }));
onClick(byId('next'), () => dashboard.look({ offset: dashboard.view.offset + ROWS_PER_PAGE }));
onClick(byId('close'), () => dashboard.close());

document.addEventListener('keydown', (event) => {
  if (event.target === search) return;
  if (event.key === 'Escape') void dashboard.close();
  if (event.key !== '/') return;
  event.preventDefault();
  search.focus();
});

void dashboard.follow();
