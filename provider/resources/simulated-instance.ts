/** A VM in the simulator, for examples and rehearsals. Real VMs stay with the official providers. */
import { isDeepStrictEqual } from 'node:util';
import { HostwardError } from '../policy/errors';
import { refuseIfBlocked } from '../policy/finding';
import { isRecord, type Values } from '../policy/records';
import { findingOf } from '../policy/rule';
import { computed, mapOf, optional, required, STRING, type Attributes } from '../policy/schema/shape';
import { UNKNOWN } from '../policy/unknown';
import { replacingAttributes } from './difference';
import { factsOf, type Facts } from './facts';
import { defineResource } from './lifecycle';
import { SCOPES, vmName } from './places';
import { machineMeaning } from './policy/attributes';
import type { Change, Resource, Snapshot } from './resource';
import { LIFECYCLE } from './rules';
import type { Session } from './session';
import { machineOf, machineOutput, reconcile } from './simulated/declaration';
import type { InstanceDriver, LiveVm } from './simulated/driver';
import { judgeCreation, judgeUpdate } from './simulated/findings';
import { applyWaivers } from './waivers';

function instanceAttributes({ model, zone, options }: InstanceDriver): Attributes {
  const scope = SCOPES[model.cloud];
  return {
    [scope.name]: { ...scope.attribute, replaces: true },
    [zone.name]: { ...zone.attribute, replaces: true },
    name: required(STRING, 'The name of the VM.', { meaning: vmName, replaces: true }),
    labels: optional(mapOf(STRING), 'Labels, by which a fleet can select the VM. Default: none.'),
    ...options,
    ...model.fields,
    id: computed(STRING, "The id of the VM, for a policy's `instance`."),
    machine: computed(model.declaredShape, "The VM as it is declared, for a policy's `machine`.", {
      meaning: machineMeaning(model),
    }),
  };
}

function requireSimulator({ backend }: Session): void {
  if (backend.simulator !== undefined) return;
  throw new HostwardError(
    'A simulated instance needs a simulator, and none is set. Set the Pulumi config "hostward:simulator", the provider\'s "simulator" or HOSTWARD_SIMULATOR to a directory, such as ".hostward". Real VMs stay with the official providers.',
  );
}

const gone = (name: unknown): string => `The simulated VM ${String(name)} does not exist.`;

export function simulatedInstance(driver: InstanceDriver): Resource {
  const { model } = driver;
  const attributes = instanceAttributes(driver);

  function uidIn({ machine }: Values): string | undefined {
    return isRecord(machine) ? (machine[driver.uidMember] as string | undefined) : undefined;
  }

  /** Pulumi's `check` sees only inputs, which after a create lack the id. */
  async function find(session: Session, state: Values): Promise<LiveVm | undefined> {
    const id = driver.idOf(state, uidIn(state)) ?? (await driver.findByName?.(session.backend, state))?.id;
    return id === undefined ? undefined : session.read(model, id);
  }

  function snapshotOf(config: Values, vm: LiveVm, isNew = false): Snapshot {
    const state = { ...config, id: vm.id, machine: machineOutput(driver, config, vm.uid, isNew) };
    return { state, observed: factsOf(vm) };
  }

  async function get(session: Session, id: string | undefined): Promise<LiveVm> {
    const vm = id === undefined ? undefined : await session.client(model).get(id);
    if (vm) return vm;
    throw new HostwardError(`${gone(id)} If it was deleted, refresh.`);
  }

  async function create(session: Session, config: Values): Promise<Snapshot> {
    session.backend.create();
    const id = await driver.create(session.backend, config, machineOutput(driver, config, undefined, true));
    return snapshotOf(config, await get(session, id), true);
  }

  async function update(session: Session, { config, prior }: Required<Change>): Promise<Snapshot> {
    const { backend, dialect } = session;
    const vm = await get(session, driver.idOf(prior.state, uidIn(prior.state)));
    refuseIfBlocked(applyWaivers(judgeUpdate(driver, { vm, before: prior.state, config }, dialect), config));
    if (!isDeepStrictEqual(config.labels ?? {}, vm.labels))
      await driver.relabel(backend, vm.id, config.labels);
    if (!isDeepStrictEqual(machineOf(driver, config), machineOf(driver, reconcile(driver, config, vm)))) {
      if (!vm.stopped) await driver.power(backend, vm.id, 'stop');
      try {
        await driver.reshape(backend, vm.id, config, driver.declare(config, {}));
      } finally {
        // The next run would take a VM that a failure left stopped for one that was meant to be.
        if (!vm.stopped) await driver.power(backend, vm.id, 'start');
      }
    }
    return snapshotOf(config, await get(session, vm.id));
  }

  return defineResource({
    model,
    name: 'SimulatedInstance',
    description: `A ${model.title} VM in the simulator. It takes the policy fields at creation only, and fills in legal values for those that are left out. A change of its machine stops and starts it.`,
    attributes,

    validate: (config, dialect) => judgeCreation(driver, config, dialect),

    async plan(session, { config, prior }) {
      requireSimulator(session);
      const { dialect } = session;
      if (!prior || replacingAttributes(attributes, prior.state, config).length > 0) {
        return { findings: [], outputs: { machine: machineOutput(driver, config, UNKNOWN, true) } };
      }
      const vm = (prior.observed as Facts | undefined) ?? (await find(session, prior.state));
      if (!vm) {
        const problem = {
          attribute: 'name',
          message: gone(config.name),
          fix: 'Refresh, and it is created again.',
        };
        return { findings: [findingOf(LIFECYCLE.vmMissing, problem, dialect)] };
      }
      return {
        findings: judgeUpdate(driver, { vm, before: prior.state, config }, dialect),
        outputs: { id: vm.id, machine: machineOutput(driver, config, vm.uid) },
      };
    },

    apply(session, { config, prior }) {
      requireSimulator(session);
      return prior ? update(session, { config, prior }) : create(session, config);
    },

    async read(session, { state }) {
      const vm = await find(session, state);
      return vm && snapshotOf(reconcile(driver, state, vm), vm);
    },

    async import(session, reference) {
      requireSimulator(session);
      const vm = await get(session, model.parseVmId(reference));
      const identity = {
        [SCOPES[model.cloud].name]: vm.scope,
        [driver.zone.name]: vm.zone === driver.zone.attribute.default ? undefined : vm.zone,
        name: vm.name,
        [model.typeAttribute]: vm.machine[model.typeAttribute],
      };
      return snapshotOf(reconcile(driver, identity, vm), vm);
    },

    async delete(session, { state }) {
      const vm = await find(session, state);
      // A later VM of the same name is another resource's.
      if (vm && vm.uid === uidIn(state)) await driver.remove(session.backend, vm.id);
    },
  });
}
