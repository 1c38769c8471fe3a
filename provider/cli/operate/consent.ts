import { createInterface } from 'node:readline';
import type { Backend } from '../../backend';
import { HostwardError } from '../../policy/errors';
import { describeMaintenance } from '../../policy/outcome';
import { nameOf, type Target } from '../../operate/cloud';
import { outcomeOf } from '../../operate/disruption';
import { printable } from '../print';
import { tell } from './connect';
import type { DisruptFlags } from './options';

/** Empty if the input ends, or is interrupted, first. */
function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question(question, resolve);
  }).finally(() => terminal.close());
}

/** Says what will happen to the VM and, if it is a real one, throws unless the user agrees. */
export async function requireConsent(
  backend: Backend,
  target: Target,
  deed: string,
  flags: DisruptFlags,
): Promise<void> {
  const { cloud, vm } = target;
  const lines = [
    `${nameOf(vm)} (${cloud.model.describe(vm.machine)}) is ${vm.id}.`,
    describeMaintenance(outcomeOf(target).maintenance),
    ...(vm.managedBy === undefined
      ? []
      : [`If it stops, its instance group ${vm.managedBy} may recreate it.`]),
  ];
  if (flags.yes || backend.simulator !== undefined) {
    for (const line of lines) tell(flags, line);
    return;
  }
  // Beside the question, which must not go unexplained when the result is piped away.
  console.error(lines.map(printable).join('\n'));
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new HostwardError(`There is no terminal to ask on, so nothing was sent. Add --yes to ${deed}.`);
  if (!/^y(es)?$/i.test((await ask(`Really ${deed}? [y/N] `)).trim()))
    throw new HostwardError('Nothing was sent.');
}
