import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { HostwardError, messageOf } from '../../policy/errors';
import { quote } from '../../policy/text';
import type { SimulatorControl } from '../../simulator/control/client';
import { isPoweredOn, serveMetadata, type MetadataOptions } from '../../simulator/metadata/server';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const SIGNALLED = 128;

/** Resolves to the command's exit code, as a shell would give it. */
export async function runInside(
  control: SimulatorControl,
  reference: string,
  [program, ...args]: [string, ...string[]],
  options: MetadataOptions,
): Promise<number> {
  const vm = await control.vm(reference);
  if (!isPoweredOn(vm)) throw new HostwardError(`${vm.name} is ${vm.phase}, so nothing can run inside it.`);
  const service = await serveMetadata(control, vm.id, options);
  // Google's clients differ in the variable that they read, and none may fall back to the real address.
  const env = {
    ...process.env,
    GCE_METADATA_HOST: service.host,
    GCE_METADATA_ROOT: service.host,
    GCE_METADATA_IP: service.host,
  };
  try {
    const child = spawn(program, args, { stdio: 'inherit', env });
    for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? SIGNALLED + constants.signals[signal];
  } catch (error) {
    throw new HostwardError(`Could not run ${quote(program)}: ${messageOf(error)}.`);
  } finally {
    await service.close();
  }
}
