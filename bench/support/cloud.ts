import path from 'node:path';
import type { CloudName } from '../../provider/policy/model';
import { LATENCY_MS } from './latency';
import { directoryWith, hostward, run, serve, type Server } from './process';

const MACHINES: Record<CloudName, object[]> = {
  gce: [
    ...['n2-standard-4', 'e2-medium', 'c3-standard-8', 'n2d-highmem-16', 'c4-standard-4', 't2d-standard-2'],
    ...['n1-standard-8', 'a2-highgpu-1g', 'g2-standard-8', 'c3-standard-8-lssd'],
  ].map((machineType, index) => ({ machineType, zone: `us-central1-${'abc'.charAt(index % 3)}` })),
  yandex: ['standard-v2', 'standard-v3', 'highfreq-v3', 'gpu-standard-v3'].map((platformId) => ({
    platformId,
  })),
};

/** A fleet file of mixed machines, called vm-0, vm-1 and so on, with the label `tier: bench`. */
export function fleetFile(count: number, cloud: CloudName = 'gce'): string {
  const machines = MACHINES[cloud];
  const vms = Array.from({ length: count }, (_, index) => ({
    name: `vm-${index}`,
    labels: { tier: 'bench' },
    ...machines[index % machines.length],
  }));
  return path.join(directoryWith({ 'fleet.json': JSON.stringify({ vms }) }), 'fleet.json');
}

export const vmIds = (count: number): string[] =>
  Array.from(
    { length: count },
    (_, i) => `projects/demo/zones/us-central1-${'abc'.charAt((i % 10) % 3)}/instances/vm-${i}`,
  );

export const emptyStore = (): string => path.join(directoryWith(), 'store');

export async function storeWith(count: number, cloud?: CloudName): Promise<string> {
  const store = emptyStore();
  await run(hostward('sim', 'load', fleetFile(count, cloud), '--simulator', store));
  return store;
}

export const serveStore = (store: string, latencyMs = LATENCY_MS): Promise<Server> =>
  serve(hostward('sim', 'serve', '--port', '0', '--latency', String(latencyMs), '--simulator', store));

/** How many requests the clouds' APIs get while `work` runs. */
export async function requestsOf({ url }: Server, work: () => Promise<unknown>): Promise<number> {
  const count = async (): Promise<number> =>
    ((await (await fetch(`${url}/sim/stats`)).json()) as { requests: number }).requests;
  const before = await count();
  await work();
  return (await count()) - before;
}
