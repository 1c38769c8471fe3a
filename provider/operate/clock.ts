import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend } from '../backend';
import type { SimulatorControl } from '../simulator/control/client';

/** Yandex Cloud shows a restart only as a status that lasts some ten seconds. */
const POLL_MS = 2000;

/** The time of a backend, in milliseconds. */
export interface Clock {
  now(): Promise<number>;
  /** Resolves when the VM may have changed, and at `deadline` at the latest. */
  awaitChange(vmId: string, deadline: number): Promise<void>;
}

/** RFC 3339, in UTC. */
export const formatTime = (time: number): string => new Date(time).toISOString().replace('.000', '');

/** Real time between two looks at a VM. */
export const pause = (signal?: AbortSignal): Promise<void> => sleep(POLL_MS, undefined, { signal });

const REAL_CLOCK: Clock = { now: () => Promise.resolve(Date.now()), awaitChange: () => pause() };

/** Nothing else need move it, so to wait is to move it: no further than the VM's next step. */
function simulatedClock(control: SimulatorControl): Clock {
  const now = async (): Promise<number> => Date.parse((await control.clock()).now);
  return {
    now,
    async awaitChange(vmId, deadline) {
      const { nextChange } = await control.vm(vmId);
      const until = Math.min(deadline, nextChange === undefined ? deadline : Date.parse(nextChange));
      await control.advance(Math.max(0, until - (await now())) / 1000);
    },
  };
}

export const clockOf = ({ control }: Backend): Clock => (control ? simulatedClock(control) : REAL_CLOCK);
