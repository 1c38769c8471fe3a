/** One intent for all the VMs with some labels, resolved for each machine. Removing it writes nothing. */
import type { Selector } from '../cloud/client';
import type { Dialect } from '../policy/dialect';
import { readFields } from '../policy/field';
import { blocks, type Finding } from '../policy/finding';
import { keysOf, mapValues, pick, type Values } from '../policy/records';
import { computed, mapOf, NUMBER, STRING } from '../policy/schema/shape';
import { containsUnknown } from '../policy/unknown';
import { labelOf, type Facts } from './facts';
import { applyFleet } from './fleet/apply';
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

  async function observe(
    session: Session,
    state: Values,
    isMember: (vm: Facts) => boolean,
  ): Promise<Snapshot> {
    const selector = knownSelector(state);
    const vms = await listFleet(model, session, selector);
    const outputs = memberOutputs(model, membersAmong(model, vms, state).filter(isMember), session.dialect);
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
      const findings = validate(config, session.dialect);
      const selector = selectorOf(model, config);
      const undecided = containsUnknown(pick(config, ['exclude', ...Object.keys(model.intentFields)]));
      if (!selector || undecided || judgeSelection(config, session.dialect).some(blocks)) return { findings };
      const draft = await planFleet(model, session, request, selector);
      return { ...draft, findings: [...findings, ...draft.findings] };
    },

    apply: (session, change) => applyFleet(model, session, change, knownSelector(change.config)),

    // A VM that has joined is left out of `members`, so that the next plan shows it.
    read: (session, { state }) => observe(session, state, (vm) => labelOf(vm) in (state.members as Values)),

    import: (session, id) => observe(session, parseFleetId(model, id), () => true),
  });
}
