/** Each call on a managed resource: decoded, passed to the resource, and its result encoded. */
import { randomUUID } from 'node:crypto';
import { HostwardError } from '../policy/errors';
import { blocks } from '../policy/finding';
import type { Values } from '../policy/records';
import { fromTerraform, terraformName } from '../policy/schema/terraform-form';
import { containsUnknown } from '../policy/unknown';
import { PartialApply, type Plan, type Resource, type Snapshot } from '../resources/resource';
import type { Session } from '../resources/session';
import { beyondValidation, failureDiagnostics, pathTo, writesDiagnostic } from './diagnostics';
import { SCHEMA_VERSION } from './schema';
import { openInputs, plannedState, settled, stateAfter, upgraded } from './state';
import type { Request, Response } from './wire/messages';
import { pack, unpack } from './wire/values';

/** What Terraform stores beside a resource's attributes, and shows to nobody. */
interface Private extends Omit<Snapshot, 'state'> {
  /** Only in a plan. The engine hands it back when it plans the same resource again, to replace it. */
  owner?: string;
}

const parseJson = (bytes: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(bytes));

const readPrivate = (request: Request): Private =>
  request.private.length === 0 ? {} : (parseJson(request.private) as Private);

const writePrivate = ({ observed, imported }: Private, owner?: string): Uint8Array =>
  Buffer.from(JSON.stringify({ observed, imported, owner }));

function snapshotOf(resource: Resource, state: Values, { observed, imported }: Private): Snapshot {
  return { state: fromTerraform(resource.attributes, state), observed, imported };
}

function stored(
  resource: Resource,
  snapshot: Snapshot,
  earlier: Values | null,
): Required<Pick<Response, 'state' | 'private'>> {
  return {
    state: pack(stateAfter(resource.attributes, snapshot.state, earlier)),
    private: writePrivate(snapshot),
  };
}

export function upgradeState(resource: Resource, request: Request): Response {
  if (request.version > SCHEMA_VERSION) {
    throw new HostwardError(
      'This state was written by a later release of hostward. Install that release, and run init with -upgrade.',
    );
  }
  return { state: pack(upgraded(resource.attributes, parseJson(request.rawState.json) as Values)) };
}

export async function read(resource: Resource, request: Request, session: Session): Promise<Response> {
  const prior = unpack(request.priorState) ?? {};
  const snapshot = await resource.read(session, snapshotOf(resource, prior, readPrivate(request)));
  return snapshot ? stored(resource, snapshot, prior) : { state: pack(null) };
}

export async function importState(resource: Resource, request: Request, session: Session): Promise<Response> {
  const snapshot = await resource.import(session, request.id);
  return { importedResources: [{ typeName: request.typeName, ...stored(resource, snapshot, null) }] };
}

/** Whether the VMs that a plan writes to cannot be told from its attributes. */
function hidesWrites({ attributes }: Resource, { state, writes }: Plan): boolean {
  return (
    writes.length > 0 &&
    Object.entries(attributes).some(([name, { bulky }]) => bulky && containsUnknown(state[name]))
  );
}

export async function plan(resource: Resource, request: Request, session: Session): Promise<Response> {
  const { attributes } = resource;
  const [configured, prior] = [unpack(request.config) ?? {}, unpack(request.priorState)];
  const config = fromTerraform(attributes, configured);
  const { owner = randomUUID(), ...kept } = readPrivate(request);
  const planned = await resource.plan(session, {
    config,
    prior: prior ? snapshotOf(resource, prior, kept) : undefined,
    owner,
  });
  const diagnostics = beyondValidation(resource, config, planned.findings);
  if (planned.findings.some(blocks)) return { diagnostics };
  if (hidesWrites(resource, planned)) diagnostics.push(writesDiagnostic(planned));
  const state = plannedState(attributes, planned.state, configured, prior);
  const open = openInputs(attributes, state, prior);
  return {
    diagnostics,
    state: pack({ ...state, ...open }),
    legacyTypeSystem: Object.keys(open).length > 0,
    requiresReplace: planned.replaces.map((name) => pathTo(terraformName(name, attributes[name]))),
    private: writePrivate(prior ? kept : {}, owner),
  };
}

async function change(resource: Resource, request: Request, session: Session): Promise<Response> {
  const { attributes } = resource;
  const [planned, priorState] = [unpack(request.plannedState), unpack(request.priorState)];
  const prior = priorState ? snapshotOf(resource, priorState, readPrivate(request)) : undefined;
  if (!planned) {
    if (prior) await resource.delete(session, prior);
    return { state: pack(null) };
  }
  const config = fromTerraform(attributes, unpack(request.config) ?? {});
  const snapshot = await resource.apply(session, { config, prior });
  const state = settled(planned, stateAfter(attributes, snapshot.state, null)) as Values;
  return { state: pack(state), private: writePrivate(snapshot) };
}

/** The engine stores whatever state comes with an error, so a failure must answer with the one to keep. */
export async function apply(resource: Resource, request: Request, session: Session): Promise<Response> {
  try {
    return await change(resource, request, session);
  } catch (error) {
    const kept =
      error instanceof PartialApply
        ? stored(resource, error.snapshot, unpack(request.plannedState))
        : { state: request.priorState, private: writePrivate(readPrivate(request)) };
    return { ...kept, diagnostics: failureDiagnostics(error) };
  }
}
