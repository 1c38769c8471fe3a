/** One intent for all the VMs with some labels, resolved for each machine. Removing it writes nothing. */
import type { Selector } from '../cloud/client';
import type { Dialect } from '../policy/dialect';
import { readFields } from '../policy/field';
import type { Finding } from '../policy/finding';
import { keysOf, mapValues, pick, type Values } from '../policy/records';
import { computed, mapOf, NUMBER, STRING } from '../policy/schema/shape';
import { containsUnknown } from '../policy/unknown';
import { applyFleet } from './fleet/apply';
import { isListedIn } from './fleet/member';
import { listFleet, memberOutputs, membersAmong, planFleet } from './fleet/plan';
import { fleetId, judgeSelection, parseFleetId, selectionAttributes, selectorOf } from './fleet/selection';
import { judgeWanted, unknownMachine, unknownPolicy } from './judging';
import { defineResource } from './lifecycle';
import type { Model } from './model';
import type { Resource, Snapshot } from './resource';
import type { Session } from './session';

const OUTPUTS = {
  id: computed(
    STRING,
    'The selection: `SCOPE/KEY=VALUE,…` or `SCOPE/*`, and then `/ZONE,…` if it names zones.',
  ),
  members: computed(mapOf(STRING), "The policy of each VM in the fleet, under the VM's name and unique id.", {
    bulky: true,
  }),
  memberCount: computed(NUMBER, 'How many VMs the fleet has.'),
};

export function fleetPolicy(model: Model): Resource {
  const knownSelector = (values: Values): Selector => selectorOf(model, values) as Selector;

  function validate(config: Values, dialect: Dialect): Finding[] {
    // A number of seconds that no machine takes is wrong already. Words such as "max" depend on the machine.
    const intent: Values = readFields(model.intentFields, config);
    const wanted = mapValues(pick(intent, keysOf(model.fields)), (value) =>
      typeof value === 'number' ? value : undefined,
    );
    const subject = { machine: unknownMachine(model), base: unknownPolicy(model), wanted };
    return [...judgeSelection(config, dialect), ...judgeWanted(model, subject, dialect)];
  }

  /** A VM that has joined is left out of `members`, so that the next plan shows it. */
  async function observe(session: Session, state: Values): Promise<Snapshot> {
    const selector = knownSelector(state);
    const vms = await listFleet(model, session, selector);
    const members = membersAmong(model, vms, state).filter((vm) => isListedIn(state, vm));
    const outputs = memberOutputs(model, members, session.dialect);
    return { state: { ...state, id: fleetId(selector), ...outputs }, observed: vms };
  }

  return defineResource({
    model,
    name: 'FleetPolicy',
    description: `One intent for all the ${model.title} VMs with some labels, resolved for each machine. It skips and names a VM that it cannot write or would leave worse off. A VM that leaves the fleet, or the removal of the fleet, writes nothing.`,
    attributes: { ...selectionAttributes(model), ...model.intentFields, ...OUTPUTS },
    validate,

    async plan(session, request) {
      const { config } = request;
      const selector = selectorOf(model, config);
      const undecided = containsUnknown(pick(config, ['exclude', 'allow', ...keysOf(model.intentFields)]));
      if (!selector || undecided || judgeSelection(config, session.dialect).length > 0)
        return { findings: [] };
      return planFleet(model, session, request, selector);
    },

    apply: (session, change) => applyFleet(model, session, change, knownSelector(change.config)),

    read: (session, { state }) => observe(session, state),

    import: (session, id) => observe(session, parseFleetId(model, id)),
  });
}
