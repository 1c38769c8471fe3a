import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import type { GceMachine } from '../../policy/gce/machine';
import { findingOf } from '../../policy/rule';
import { attempt, decisive, UNKNOWN } from '../../policy/unknown';
import { REPLACES_VM } from '../rules';

/** The attributes that Google's provider cannot change in place, each read so that omitted equals default. */
const REPLACING: Record<string, (machine: GceMachine) => string | number | boolean | undefined> = {
  localSsdRecoveryTimeout: (machine) => machine.localSsdRecoverySeconds,
  preemptible: (machine) => machine.preemptible ?? false,
  provisioningModel: (machine) => machine.provisioningModel,
  maxRunDuration: (machine) => machine.maxRunSeconds,
  terminationTime: (machine) => machine.terminationTime,
};

/** The changes that make Google's provider replace the VM `before` with `after`. */
export function checkReplacement(before: object, after: object, dialect: Dialect): Finding[] {
  return Object.entries(REPLACING).flatMap(([attribute, read]) => {
    const [was, willBe] = [before, after].map((machine) =>
      attempt(() => read(decisive(machine as GceMachine))),
    );
    if (was === willBe || was === UNKNOWN || willBe === UNKNOWN) return [];
    // The provider keeps the model that it finds if the program names none.
    if (attribute === 'provisioningModel' && (was === undefined || willBe === undefined)) return [];
    const undo = was === undefined ? 'remove it' : `set it back to ${dialect.value(attribute, was)}`;
    const message =
      "Google's provider makes this change by deleting the VM, with its boot disk and local SSDs, and creating another.";
    return [findingOf(REPLACES_VM, { attribute, message, fix: `To keep the VM, ${undo}.` }, dialect)];
  });
}
