/** Resources that would fight over one VM's policy. */
import type { Dialect } from '../policy/dialect';
import { readFields } from '../policy/field';
import type { Finding } from '../policy/finding';
import { lastSegment } from '../policy/gce/vm-id';
import type { Values } from '../policy/records';
import { findingOf } from '../policy/rule';
import { attempt, containsUnknown, decisive, UNKNOWN } from '../policy/unknown';
import { exclusionsOf, fleetId, selectorOf } from '../resources/fleet/selection';
import { SCOPES } from '../resources/places';
import { LIFECYCLE } from '../resources/rules';
import { recordOf } from './json';
import { oncePerLikeness } from './likeness';
import { addTo, idOf, type Links } from './links';
import { readOfficialVm } from './official/read';
import { configOf } from './own';
import { OVERRIDES_POLICY } from './rules';
import type { Stack, StackResource } from './stack';

type DialectOf = (resource: StackResource) => Dialect;

/** A VM of the stack, or a name for VMs outside it. */
type Claimed = StackResource | string;

/** Where the official providers hold the policy fields that are not at the top of the resource. */
const OFFICIAL_PATHS: Record<string, string> = {
  onHostMaintenance: 'scheduling.onHostMaintenance',
  automaticRestart: 'scheduling.automaticRestart',
  hostErrorTimeout: 'scheduling.hostErrorTimeoutSeconds',
};

/** The VMs that a fleet is sure to select, and its selection itself. */
function claimsOfFleet(fleet: StackResource, config: Values, vms: readonly StackResource[]): Claimed[] {
  const { model } = fleet.kind;
  const selector = selectorOf(model, config);
  if (!selector || containsUnknown(config.exclude)) return [];
  const labels = Object.entries(selector.labels ?? {});
  if (labels.length === 0 && config.all !== true) return [];

  const excluded = new Set<unknown>(exclusionsOf(model, config.exclude));
  const members = vms.filter((vm) => {
    const { values } = vm;
    const zone = typeof values.zone === 'string' ? lastSegment(values.zone) : '';
    const named = excluded.size === 0 || typeof values.name === 'string';
    return (
      vm.kind.model === model &&
      values[SCOPES[model.cloud].name] === selector.scope &&
      labels.every(([key, value]) => recordOf(values.labels)[key] === value) &&
      (selector.zones?.includes(zone) ?? true) &&
      named &&
      !excluded.has(values.name) &&
      !excluded.has(idOf(vm))
    );
  });
  return members.length > 0 || excluded.size > 0
    ? members
    : [`the ${model.title} VMs of ${fleetId(selector)}`];
}

function claimsOfPolicy(policy: StackResource, links: Links): Claimed[] {
  const { id, vm } = links.targetOf(policy);
  const claimed = vm ?? id;
  return claimed === undefined ? [] : [claimed];
}

function twoOwners(owner: StackResource, first: StackResource, claimed: Claimed, dialect: Dialect): Finding {
  const isFleet = owner.kind.role === 'fleet';
  const vm = typeof claimed === 'string' ? 'the same VM' : claimed.address;
  const problem = {
    attribute: isFleet ? 'labels' : 'instance',
    message: `${first.address} also claims ${vm}, and each run would undo the other's write.`,
    fix: `Keep one of them${isFleet || first.kind.role === 'fleet' ? ", or name the VM in the fleet's exclude" : ''}.`,
  };
  return findingOf(LIFECYCLE.twoOwners, problem, dialect);
}

/** The fields that a fleet sets on a machine. None while that hangs on an unknown. */
function fieldsOfFleet({ kind: { model } }: StackResource, config: Values, machine: Values): Values {
  const fields = attempt(
    () => model.resolveIntent(decisive(machine), decisive(readFields(model.intentFields, config))).policy,
  );
  return fields === UNKNOWN ? {} : fields;
}

/** The fields that an official VM resource holds to other values than its owner wants. */
function overrides(
  vm: StackResource,
  policy: Values,
  owner: StackResource,
  wanted: Values,
  dialect: Dialect,
): Finding[] {
  return Object.entries(wanted).flatMap(([attribute, value]) => {
    const held = policy[attribute];
    if (held === undefined || held === value || containsUnknown([held, value])) return [];
    if (!vm.enforces(OFFICIAL_PATHS[attribute] ?? attribute)) return [];
    const message = `${owner.address} sets this to another value, and each run would undo the other's write.`;
    const fix = 'Give both the same value, or have this resource ignore changes to it.';
    return [findingOf(OVERRIDES_POLICY, { attribute, message, fix }, dialect)];
  });
}

/** Findings, by the resource that should give way. */
export function findRivals(stack: Stack, links: Links, dialectOf: DialectOf): Map<StackResource, Finding[]> {
  const vms = stack.resources.filter(({ kind }) => kind.role === 'vm');
  const owners = new Map<Claimed, StackResource>();
  const findings = new Map<StackResource, Finding[]>();
  const read = oncePerLikeness(links, (vm) => readOfficialVm(vm, links, dialectOf(vm)));
  const fieldsOf = oncePerLikeness(links, (policy) =>
    readFields(policy.kind.model.fields, configOf(policy, dialectOf(policy))),
  );

  for (const owner of stack.resources) {
    const { role } = owner.kind;
    if (role !== 'policy' && role !== 'fleet') continue;
    const fleet = role === 'fleet' ? configOf(owner, dialectOf(owner)) : undefined;
    const claims = fleet ? claimsOfFleet(owner, fleet, vms) : claimsOfPolicy(owner, links);
    for (const claimed of claims) {
      const first = owners.get(claimed);
      if (first) addTo(findings, owner, twoOwners(owner, first, claimed, dialectOf(owner)));
      else owners.set(claimed, owner);
      if (typeof claimed === 'string' || claimed.kind.own) continue;
      const { machine, policy } = read(claimed);
      const wanted = fleet ? fieldsOfFleet(owner, fleet, machine) : fieldsOf(owner);
      for (const finding of overrides(claimed, policy, owner, wanted, dialectOf(claimed)))
        addTo(findings, claimed, finding);
    }
  }
  return findings;
}
