import { HostwardError } from '../../../policy/errors';
import type { Call, Reply } from '../../api/call';
import { SimulatorControl, unwrap } from '../../control/client';
import type { TimelineEntry, VmView } from '../../control/contract';
import type { Overview } from '../contract';

async function send({ method, url, body }: Call): Promise<Reply> {
  const response = await fetch(url, { method, body });
  return { status: response.status, body: await response.text() };
}

export const control = new SimulatorControl(send);

export async function readOverview(query: {
  search: string;
  group: string;
  offset: number;
}): Promise<Overview> {
  const search = new URLSearchParams({ ...query, offset: String(query.offset) });
  return unwrap(await send({ method: 'GET', url: `/sim/overview?${search.toString()}` })) as Overview;
}

/** Nothing if the VM is gone. */
export function readVm(id: string): Promise<[VmView, TimelineEntry[]] | undefined> {
  return Promise.all([control.vm(id), control.timeline(id)]).catch((error: unknown) => {
    if (error instanceof HostwardError) return undefined;
    throw error;
  });
}
