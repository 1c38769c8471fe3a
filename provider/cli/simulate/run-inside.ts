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
  const env = { ...process.env, ...service.variables };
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
