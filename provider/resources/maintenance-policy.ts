/** The policy of one VM. It never creates, stops or deletes the VM, and removing it writes nothing. */
import { readFields, spellFields } from '../policy/field';
import { refuseIfBlocked } from '../policy/finding';
import { keysOf, type Values } from '../policy/records';
import { factsOf, type Facts } from './facts';
import { unknownMachine, unknownPolicy } from './judging';
import { defineResource } from './lifecycle';
import type { Model } from './model';
import { policyAttributes } from './policy/attributes';
import { judgeLock, judgePolicy } from './policy/findings';
import { declarationOf } from './policy/forecast';
import { missingVm, planPolicy } from './policy/plan';
import { policyOutputs, wantedFields } from './policy/wanted';
import type { Resource, Snapshot } from './resource';
import { applyWaivers } from './waivers';

export function maintenancePolicy(model: Model): Resource {
  const snapshotOf = (vm: Facts, inputs: Values = {}): Snapshot => ({
    state: { ...inputs, ...policyOutputs(model, vm) },
    observed: factsOf(vm),
  });

  return defineResource({
    model,
    name: 'MaintenancePolicy',
    description: `The host-maintenance policy of one ${model.title} VM. It changes only the fields that it is given, and a field that is dropped goes back to the machine's default. Removing the resource leaves the VM as it is.`,
    attributes: policyAttributes(model),

    validate(config, dialect) {
      // What `machine` leaves out, the live VM may have.
      const machine = { ...unknownMachine(model), ...declarationOf(model, config.machine)?.machine };
      const wanted = readFields(model.fields, config);
      return judgePolicy(model, config, { machine, base: unknownPolicy(model), wanted }, dialect);
    },

    plan: (session, request) => planPolicy(model, session, request),

    async apply(session, change) {
      const { config } = change;
      const id = model.parseVmId(config.instance as string);
      const written = await session.client(model).setPolicy(id, (vm) => {
        const wanted = wantedFields(model, change, vm);
        const findings = [
          ...judgePolicy(model, config, { machine: vm.machine, base: vm.policy, wanted }, session.dialect),
          ...judgeLock(model, vm, wanted, session.dialect),
        ];
        refuseIfBlocked(applyWaivers(findings, config));
        return wanted;
      });
      if (!written) throw missingVm(id);
      return snapshotOf(written.vm);
    },

    async read(session, { state }) {
      const vm = await session.read(model, model.parseVmId(state.instance as string));
      if (!vm) return undefined;
      // The fields of a VM that was made again are its maker's, so to drop one must not reset it.
      const held = vm.uid === state.uniqueId ? state : {};
      const live = spellFields(model.fields, vm.policy);
      const fields = keysOf(live).map((name) => [name, held[name] === undefined ? undefined : live[name]]);
      return snapshotOf(vm, Object.fromEntries(fields) as Values);
    },

    async import(session, reference) {
      const id = model.parseVmId(reference);
      const vm = await session.read(model, id);
      if (!vm) throw missingVm(id);
      return snapshotOf(vm, { instance: id, ...spellFields(model.fields, vm.policy) });
    },
  });
}
