import { isCloudError } from '../../cloud/errors';
import { HostwardError } from '../../policy/errors';
import type { Finding } from '../../policy/finding';
import type { Declaration } from '../../policy/model';
import { differing, type Values } from '../../policy/records';
import { findingOf, type Problem, type RuleInfo } from '../../policy/rule';
import { UNKNOWN } from '../../policy/unknown';
import { describeChange, type Facts } from '../facts';
import type { Draft } from '../lifecycle';
import type { Model } from '../model';
import { reshapeClashes } from '../reshape';
import type { PlanRequest } from '../resource';
import { LIFECYCLE } from '../rules';
import type { Session } from '../session';
import { judgeLock, judgeMembership, judgePolicy } from './findings';
import { declarationOf, forecastExisting, forecastUnseen } from './forecast';
import { policyOutputs, wantedFields } from './wanted';

/** What a plan found where its VM should be. With no `vm` and no `doubt`, the VM is yet to be made. */
interface Sighting {
  vm?: Facts;
  doubt?: [RuleInfo, Problem];
}

export function missingVm(id: string): HostwardError {
  return new HostwardError(
    `VM ${id} does not exist. Check the id, or create the VM first: a policy never creates one. If it was deleted, refresh.`,
  );
}

function missing(id: string): Sighting {
  const fix = 'Check the id. If this program creates the VM, take the id from its resource.';
  return {
    doubt: [LIFECYCLE.vmMissing, { attribute: 'instance', message: `VM ${id} does not exist.`, fix }],
  };
}

function offline(title: string): Sighting {
  const message = `No ${title} credentials were found, so the policy is judged on the declared machine alone.`;
  const fix = 'At apply the live VM decides.';
  return { doubt: [LIFECYCLE.judgedOffline, { attribute: 'machine', message, fix }] };
}

function stale(vm: Facts): Sighting {
  const message = `It describes another VM than the present ${vm.id}, to which the policy applies.`;
  const fix = "Refresh the VM's resource, and check that both arguments come from it.";
  return { vm, doubt: [LIFECYCLE.staleMachine, { attribute: 'machine', message, fix }] };
}

async function lookFor(
  model: Model,
  session: Session,
  { prior, final }: PlanRequest,
  id: string,
  declared: Declaration<Values, Values> | undefined,
): Promise<Sighting> {
  if (declared?.uid === UNKNOWN) return {};
  const isDeclared = ({ uid }: Facts): boolean => (declared?.uid ?? uid) === uid;

  const observed = prior?.observed as Facts | undefined;
  if (observed?.id === id) {
    if (isDeclared(observed)) return { vm: observed };
    // A new unique id means that the VM has been replaced since it was observed.
    return declared?.uid === declarationOf(model, prior?.state.machine)?.uid ? stale(observed) : {};
  }

  if (!final && !session.backend.exists()) return missing(id);
  try {
    let vm = await session.read(model, id);
    // A shared listing may be older than a replacement in this run.
    if (vm && !isDeclared(vm)) vm = await session.read(model, id);
    if (vm) return isDeclared(vm) ? { vm } : stale(vm);
  } catch (error) {
    if (declared && !final && isCloudError(error, 'no-credentials')) return offline(model.title);
    throw error;
  }
  if (final && !prior) throw missingVm(id);
  return missing(id);
}

function claim(session: Session, { owner, unknownTarget }: PlanRequest, id: string | undefined): Finding[] {
  const key = id ?? (unknownTarget && `unknown:${unknownTarget}`);
  const rival = key && session.claims.claim(key, { owner, description: 'a maintenance policy of its own' });
  if (!rival) return [];
  const message = `${id === undefined ? 'This VM' : `VM ${id}`} is already claimed by ${rival.description}.`;
  const fix = 'Keep one policy for the VM. A fleet lets go of a VM that is in its "exclude".';
  return [findingOf(LIFECYCLE.twoOwners, { attribute: 'instance', message, fix }, session.dialect)];
}

export async function planPolicy(model: Model, session: Session, request: PlanRequest): Promise<Draft> {
  const { dialect } = session;
  const { config, prior } = request;
  const id = typeof config.instance === 'string' ? model.parseVmId(config.instance) : undefined;
  const given = declarationOf(model, config.machine);
  const findings = claim(session, request, id);
  const { vm, doubt } = id === undefined ? {} : await lookFor(model, session, request, id, given);
  if (doubt) findings.push(findingOf(...doubt, dialect));

  const declared = vm && doubt ? undefined : given;
  const { uid, machine, promised, base } = vm
    ? forecastExisting(vm, declared, declarationOf(model, prior?.state.machine))
    : forecastUnseen(model, declared);
  const wanted = wantedFields(model, request, { uid, machine: promised });
  findings.push(...judgePolicy(model, config, { machine, base, wanted }, dialect));

  const outputs = policyOutputs(model, { id, uid, machine: promised, policy: { ...base, ...wanted } });
  if (declared?.uid === UNKNOWN) {
    findings.push(
      ...judgeLock(model, { name: 'The new VM', stopped: false, machine, policy: base }, wanted, dialect),
    );
  }
  if (!vm) return { findings, outputs: doubt && prior ? undefined : outputs };

  // What the VM's own resource sets is in place before this policy is applied.
  const leftToUs = differing(declared?.policy ?? {}, wanted);
  findings.push(...judgeLock(model, vm, leftToUs, dialect), ...judgeMembership(model, vm, dialect));
  if (declared) {
    const reshape = { vm, machine, ownPolicy: declared.policy, wanted, attribute: 'machine' };
    findings.push(...reshapeClashes(model, reshape, dialect));
  }
  const change = differing(vm.policy, wanted);
  const writes = Object.keys(change).length > 0 ? [describeChange(model, vm, change, dialect)] : [];
  return { findings, outputs, writes };
}
