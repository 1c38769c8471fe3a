import type { Action } from '../policy/outcome';
import { formatTime, type Clock } from './clock';
import type { Target } from './cloud';
import { historyOf } from './history';

const UP = ['RUNNING', 'UPDATING'];

/** One thing that was seen: a host event, or a `status`. */
export interface Step {
  time: string;
  kind: string;
  message: string;
}

/** Keeps what has been seen of a VM since the drill began. */
export class Lookout {
  readonly steps: Step[] = [];
  private status: string;
  private wentDown = false;
  private isStopped = false;
  private isGone = false;

  constructor(
    private readonly target: Target,
    private readonly known: Set<string>,
    private readonly onStep: (step: Step) => void,
  ) {
    this.status = target.vm.status;
  }

  async look(clock: Clock): Promise<void> {
    const { cloud, vm } = this.target;
    const fresh = await cloud.vms.get(vm.id);
    for (const { id, ...event } of await historyOf(this.target)) {
      if (!this.known.has(id)) this.note(event);
      this.known.add(id);
    }
    this.isGone = fresh?.uid !== vm.uid;
    this.isStopped = fresh?.stopped === true;
    const status = fresh && !this.isGone ? fresh.status : 'DELETED';
    this.wentDown ||= !UP.includes(status);
    if (status !== this.status)
      this.note({ time: formatTime(await clock.now()), kind: 'status', message: status });
    this.status = status;
  }

  /** What the VM has done, as far as can be told now. */
  get action(): Action | undefined {
    if (this.isGone) return 'delete';
    if (this.isStopped) return 'stop';
    if (this.status !== 'RUNNING') return undefined;
    if (this.saw('restarted')) return 'restart';
    if (this.saw('migrated')) return 'migrate';
    return this.wentDown ? 'restart' : undefined;
  }

  get neverWentDown(): boolean {
    return !this.wentDown;
  }

  private saw(kind: string): boolean {
    return this.steps.some((step) => step.kind === kind);
  }

  private note(step: Step): void {
    this.steps.push(step);
    this.onStep(step);
  }
}
