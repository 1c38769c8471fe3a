import { httpTransport } from '../../cloud/http-transport';
import type { HttpRequest } from '../../cloud/transport';
import { HostwardError, messageOf } from '../../policy/errors';
import { SimulatorControl } from '../../simulator/control/client';
import { locate } from '../../simulator/store-location';

const TIMEOUT_MS = 300_000;

/** The control of the simulator in a directory, or behind a URL. */
export async function connectTo(
  simulator: string,
  options: { create?: boolean; seed?: number } = {},
): Promise<SimulatorControl> {
  const { origin = '', directory } = locate(simulator);
  if (directory !== undefined) {
    const embedded = (await import('../../simulator/simulator')).openSimulator(directory, options);
    return new SimulatorControl((call) => embedded.send(call));
  }
  if (options.seed !== undefined)
    throw new HostwardError('A served simulator has its seed. Give it to "hostward sim serve".');
  return new SimulatorControl(async ({ method, url, body }) => {
    const request = { method, url: origin + url, headers: {}, body, timeoutMs: TIMEOUT_MS } as HttpRequest;
    try {
      return await httpTransport(request);
    } catch (error) {
      throw new HostwardError(
        `No simulator answers at ${origin} (${messageOf(error)}). Start one with "hostward sim serve".`,
      );
    }
  });
}
