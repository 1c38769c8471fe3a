import { HostwardError } from '../../policy/errors';
import type { Email, EntryKind, LoggedRequest } from '../control/contract';
import { sortable, Table, type Store } from '../store/store';
import { chance } from './chance';
import {
  FORMAT,
  type GceResource,
  type NodeGroup,
  type Operation,
  type StoredEntry,
  type Task,
  type Vm,
  type WholeVm,
  type WorldState,
  type YandexResource,
} from './records';

const STATE_KEY = 'world';
export const SECOND = 1000;
const MOST_NOTED = 50;
const EPOCH = Date.UTC(2030, 0, 1);

export const timestamp = (at: number): string => new Date(at).toISOString().replace('.000Z', 'Z');

/** When the clock next has something to do to a VM. */
export function dueAt({ next, upcoming }: Vm): number | undefined {
  const scheduled = upcoming?.started ? undefined : (upcoming?.announceAt ?? upcoming?.startAt);
  // Maintenance that falls due in the middle of another event waits for its end.
  return next?.at ?? scheduled;
}

export const holdsWorld = (store: Store): boolean => store.read(() => store.get(STATE_KEY)) !== undefined;

/** The simulated clouds. Everything in them is reached inside `read` or `write`. */
export class World {
  readonly vms = this.table<Vm>('vm');
  private readonly resources = this.table<GceResource | YandexResource>('instance');
  /** VM ids, under `NAME/ID`. */
  readonly names = this.table<string>('name');
  /** VM ids, under `FOLDER/ID`. */
  readonly folders = this.table<string>('folder');
  /** VM ids, in the order in which they fall due. */
  readonly queue = this.table<string>('queue');
  /** What each save added, under `UID/NUMBER`. */
  readonly timelines = this.table<StoredEntry[]>('timeline');
  /** The last VM that had a name, under `SCOPE/ZONE/NAME` or, on Yandex Cloud, `SCOPE/NAME`. */
  readonly holders = this.table<{ id: string; uid: string }>('holder');
  readonly operations = this.table<Operation>('operation');
  /** Operation keys, under `TARGET/…`, for Yandex Cloud's lists. */
  readonly operationsByTarget = this.table<string>('operation-of');
  /** Operation keys, under the key that made a request idempotent. */
  readonly requestKeys = this.table<string>('request-key');
  /** The keys of operations that are still running. */
  readonly running = this.table<{ key: string; folder?: string }>('running');
  readonly nodeGroups = this.table<NodeGroup>('node-group');
  readonly tasks = this.table<Task>('task');
  readonly outbox = this.table<Email>('email');
  readonly requests = this.table<LoggedRequest>('request');
  private readonly counters = this.table<number>('counter');

  private unsaved: StoredEntry[] = [];

  /** As the transaction in progress sees it. */
  state: WorldState;
  /** The first entries that the write in progress added to timelines, and how many it added in all. */
  readonly noted = { first: [] as [name: string, entry: StoredEntry][], count: 0 };

  /** Gives an empty store its world, and checks that any other holds one that this build can read. */
  constructor(
    private readonly store: Store,
    seed?: number,
  ) {
    const text = store.read(() => store.get(STATE_KEY)) ?? store.write(() => create(store, seed ?? 1));
    this.state = JSON.parse(text) as WorldState;
    if (this.state.format !== FORMAT) {
      throw new HostwardError(
        `This simulator's store has format ${this.state.format}, and this hostward reads format ${FORMAT}. Use the hostward that made it, or another directory.`,
      );
    }
    if (seed !== undefined && seed !== this.state.seed) {
      throw new HostwardError(
        `This simulator was made with the seed ${this.state.seed}, not ${seed}. Leave the seed out, or use another directory.`,
      );
    }
  }

  read<T>(look: () => T): T {
    return this.store.read(() => {
      this.loadState();
      return look();
    });
  }

  write<T>(change: () => T): T {
    return this.store.write(() => {
      this.loadState();
      Object.assign(this.noted, { first: [], count: 0 });
      this.unsaved = [];
      this.state.version += 1;
      const result = change();
      this.store.put(STATE_KEY, JSON.stringify(this.state));
      return result;
    });
  }

  /** The log is no part of the world, so this is not a change to it. */
  log(request: LoggedRequest): void {
    this.store.write(() => this.requests.put(sortable(this.count('request')), request));
  }

  /** 1 at the first call for a subject, then 2, and so on. */
  count(subject: string): number {
    const count = (this.counters.get(subject) ?? 0) + 1;
    this.counters.put(subject, count);
    return count;
  }

  /** A whole number from `low` to `high` that depends only on the seed, the VM and its past. */
  roll(vm: Vm, question: string, [low, high]: readonly [number, number]): number {
    return (
      low + Math.floor(chance(this.state.seed, `${vm.uid} ${vm.entries} ${question}`) * (high - low + 1))
    );
  }

  /** Adds to the VM's timeline. It must be saved before another VM is touched. */
  note(vm: Vm, kind: EntryKind, message: string): void {
    const entry = { at: this.state.now, kind, phase: vm.phase, host: vm.host, message };
    vm.entries += 1;
    this.unsaved.push(entry);
    if (this.noted.count++ < MOST_NOTED) this.noted.first.push([vm.name, entry]);
  }

  /** Gives the VM its Instance. */
  whole<Part extends Vm>(vm: Part): Extract<WholeVm, Pick<Part, 'cloud'>> {
    return Object.assign(vm, this.resources.get(vm.id)) as unknown as Extract<WholeVm, Pick<Part, 'cloud'>>;
  }

  saveWhole(vm: WholeVm): void {
    const { instance } = vm;
    this.resources.put(
      vm.id,
      (vm.cloud === 'gce' ? { instance, disks: vm.disks } : { instance }) as GceResource,
    );
    this.save(vm);
  }

  /** Saves all but its Instance. */
  save(vm: Vm): void {
    this.state.revision += 1;
    if (this.unsaved.length > 0)
      this.timelines.put(`${vm.uid}/${sortable(vm.entries)}`, this.unsaved.splice(0));
    const at = vm.phase === 'deleted' ? undefined : dueAt(vm);
    const queued = at === undefined ? undefined : `${sortable(at)}/${vm.uid}`;
    if (queued !== vm.queued) {
      if (vm.queued !== undefined) this.queue.remove(vm.queued);
      if (queued !== undefined) this.queue.put(queued, vm.id);
      vm.queued = queued;
    }
    if (vm.phase !== 'deleted') {
      const lean = { ...vm, instance: undefined, disks: undefined };
      this.vms.put(vm.id, lean);
      return;
    }
    this.vms.remove(vm.id);
    this.resources.remove(vm.id);
    this.names.remove(`${vm.name}/${vm.id}`);
    this.folders.remove(`${vm.scope}/${vm.id}`);
  }

  private table<Row>(name: string): Table<Row> {
    return new Table(() => this.store, name);
  }

  private loadState(): void {
    this.state = JSON.parse(this.store.get(STATE_KEY) ?? '') as WorldState;
  }
}

function create(store: Store, seed: number): string {
  const fresh: WorldState = {
    format: FORMAT,
    seed,
    now: EPOCH,
    revision: 0,
    version: 0,
    zonesDown: [],
    faults: {},
    denied: [],
    logsRequests: false,
  };
  // Another process may have got here first.
  const state = store.get(STATE_KEY) ?? JSON.stringify(fresh);
  store.put(STATE_KEY, state);
  return state;
}
