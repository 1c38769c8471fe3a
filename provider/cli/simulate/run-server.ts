import { setTimeout as sleep } from 'node:timers/promises';
import { DAY } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import { SimulatorControl } from '../../simulator/control/client';
import { serve } from '../../simulator/server';
import { openSimulator } from '../../simulator/simulator';
import { locate } from '../../simulator/store-location';
import type { SimOptions } from './options';

export interface ServeOptions extends SimOptions {
  port: number;
  latency: number;
  speed: number;
}

const TICK_MS = 100;
/** After the machine has slept, the clock catches up in steps. */
const LONGEST_TICK_MS = 30 * DAY * 1000;

async function runClock(control: SimulatorControl, speed: number): Promise<never> {
  const start = performance.now();
  for (let advancedMs = 0; ;) {
    await sleep(TICK_MS);
    const stepMs = Math.min(Math.floor((performance.now() - start) * speed) - advancedMs, LONGEST_TICK_MS);
    await control.advance(stepMs / 1000);
    advancedMs += stepMs;
  }
}

export async function runServer({
  simulator: setting,
  seed,
  port,
  latency,
  speed,
  format,
}: ServeOptions): Promise<void> {
  const { directory } = locate(setting);
  if (directory === undefined)
    throw new HostwardError(`Give --simulator a directory to serve: ${setting} is a URL.`);
  const simulator = openSimulator(directory, seed);
  const { url } = await serve(simulator, { port, latencyMs: latency });
  console.log(format === 'json' ? JSON.stringify({ url }) : url);
  if (speed > 0) await runClock(new SimulatorControl((call) => simulator.send(call)), speed);
}
