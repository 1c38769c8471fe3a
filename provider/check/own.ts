/** hostward's own resources, which judge themselves. */
import type { Dialect } from '../policy/dialect';
import { readFields } from '../policy/field';
import { readInputs } from '../policy/inputs';
import { keysOf, pick, type Values } from '../policy/records';
import { containsUnknown } from '../policy/unknown';
import { fieldAtFault, judgeWanted } from '../resources/judging';
import type { Resource } from '../resources/resource';
import { INSTANCE_DRIVERS } from '../resources/resources';
import { firstPolicy, machineOf } from '../resources/simulated/declaration';
import { applyWaivers } from '../resources/waivers';
import { valueAt } from './json';
import type { Links } from './links';
import { readOfficialVm } from './official/read';
import type { Gap, StackResource } from './stack';
import { awaiting, type Verdict } from './verdict';

const UNKNOWN_MACHINE: Gap = {
  message: "Its VM's machine is not known without the cloud.",
  fix: 'Give it as `machine`.',
};

const argumentsOf = ({ kind, values }: StackResource): Values => pick(values, keysOf(kind.judged));

/** The arguments that can be read. The others are unknown. */
export const configOf = (resource: StackResource, dialect: Dialect): Values =>
  readInputs(resource.kind.judged, argumentsOf(resource), dialect).values;

function readSimulatedVm(vm: StackResource, dialect: Dialect): { machine: Values; policy: Values } {
  const driver = INSTANCE_DRIVERS[vm.kind.model.cloud];
  const config = configOf(vm, dialect);
  return { machine: machineOf(driver, config), policy: firstPolicy(driver, config) };
}

export function judgeOwn(own: Resource, resource: StackResource, links: Links, dialect: Dialect): Verdict {
  const { model, role } = resource.kind;
  const given = argumentsOf(resource);
  const findings = own.validate(given, dialect);
  const vm = role === 'policy' ? links.targetOf(resource).vm : undefined;
  // Sound arguments need no second reading to tell which are known.
  const config = vm || findings.length > 0 ? configOf(resource, dialect) : given;
  const decisive = [model.typeAttribute, ...keysOf({ ...model.fields, ...model.intentFields })];
  const undecided = containsUnknown(pick(config, decisive)) ? awaiting(resource, dialect) : undefined;
  if (role !== 'policy') return { findings, undecided };

  if (!vm) {
    if (typeof valueAt(config.machine, [model.typeAttribute]) === 'string') return { findings, undecided };
    return {
      findings,
      undecided: containsUnknown(config.machine) ? awaiting(resource, dialect) : UNKNOWN_MACHINE,
    };
  }

  // The VM's own resource says all that `machine` would, and also what the VM does not have.
  const { machine, policy } = vm.kind.own ? readSimulatedVm(vm, dialect) : readOfficialVm(vm, links, dialect);
  const base = { ...model.omittedPolicy(machine), ...policy };
  const wanted = readFields(model.fields, config);
  const further = judgeWanted(model, { machine, base, wanted }, dialect).filter(
    (finding) =>
      fieldAtFault(finding, wanted, dialect) && !findings.some(({ rule }) => rule === finding.rule),
  );
  return { findings: [...findings, ...applyWaivers(further, config)], undecided };
}
