import type { SimulatorControl } from '../../simulator/control/client';
import type { Advanced, EventKind, VmView } from '../../simulator/control/contract';
import type { Moment } from './result';

const secondsOf = (time: string): number => Date.parse(time) / 1000;

export function stopwatch(): () => number {
  const started = performance.now();
  return () => (performance.now() - started) / 1000;
}

/** The simulated VM of a rehearsal. Its clock runs with the real one between steps, and jumps when told to. */
export class Stage {
  /** Real seconds since the clock last jumped. */
  sinceJump = stopwatch();
  /** How long the step that the VM is in lasts, from that jump. */
  stepSeconds = Infinity;
  private epochSeconds: number | undefined;
  private clockSeconds = 0;

  constructor(
    private readonly control: SimulatorControl,
    public vm: VmView,
    private readonly onMoment: (moment: Moment) => void,
  ) {}

  async fire(event: EventKind): Promise<void> {
    await this.follow(await this.control.fire(this.vm.id, event));
  }

  say(actor: Moment['actor'], message: string): void {
    this.onMoment({
      seconds: this.clockSeconds + Math.min(this.sinceJump(), this.stepSeconds),
      actor,
      message,
    });
  }

  async endStep(): Promise<void> {
    await this.follow(await this.control.advance(this.stepSeconds));
  }

  /** The guest is done with the soft power-off, so the cloud need not wait to force it. */
  async shutDown(): Promise<void> {
    await this.follow(await this.control.advance(Math.min(this.sinceJump(), this.stepSeconds)));
    if (this.vm.phase === 'stopping') await this.fire('guest-shutdown');
  }

  private async follow({ now, happened }: Advanced): Promise<void> {
    this.epochSeconds ??= secondsOf(now);
    for (const { time, message } of happened) {
      this.onMoment({ seconds: secondsOf(time) - this.epochSeconds, actor: 'cloud', message });
    }
    this.vm = await this.control.vm(this.vm.id);
    const { nextChange } = this.vm;
    this.clockSeconds = secondsOf(now) - this.epochSeconds;
    this.stepSeconds = nextChange === undefined ? Infinity : secondsOf(nextChange) - secondsOf(now);
    this.sinceJump = stopwatch();
  }
}
