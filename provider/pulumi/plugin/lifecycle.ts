/**
 * Each call on a resource. `Check` sees no outputs, so it judges nothing: a resource that exists is planned
 * in `Diff`, and a new one in `Create`, which a preview calls too.
 */
import { inputAttributes } from '../../policy/inputs';
import { keysOf, mapValues } from '../../policy/records';
import { changedAttributes, keepSpelling } from '../../resources/difference';
import { PartialApply, type Change, type Plan, type Snapshot } from '../../resources/resource';
import { sparingIgnored } from '../ignore-changes';
import { difference } from './difference';
import { failure } from './failure';
import type { Response } from './messages';
import { writePendingId } from './preview';
import type { ResourceCall } from './resource-call';

async function plan(call: ResourceCall, change: Change, final = false): Promise<Plan> {
  const { run, resource, request, report } = call;
  const planned = await resource.plan(await run.session(), { ...change, owner: request.urn, final });
  await report.findings(planned.findings);
  await report.writes(planned.writes);
  return planned;
}

async function apply(call: ResourceCall, change: Change): Promise<Response> {
  try {
    const { state } = await call.resource.apply(await call.run.session(), change);
    return { id: call.idOf(state), outputs: call.encodeOutputs(state) };
  } catch (error) {
    if (!(error instanceof PartialApply)) throw error;
    const { snapshot } = error;
    throw failure(call.report.reasons(error), {
      id: call.idOf(snapshot.state),
      inputs: call.encodeInputs(snapshot),
      outputs: call.encodeOutputs(snapshot.state),
    });
  }
}

function preview(call: ResourceCall, { state }: Plan): Response {
  return { outputs: call.encodeOutputs(writePendingId(state, call.config)) };
}

async function changeOf({ run, resource, request, config, prior }: ResourceCall): Promise<Required<Change>> {
  return sparingIgnored(resource, await run.session(), { config, prior }, request.ignoreChanges);
}

export async function check(call: ResourceCall): Promise<Response> {
  const { run, request, oldInputs } = call;
  const { backend } = await run.session();
  // The engine replaces a resource that is given another provider, and asks no `Diff`.
  const recorded = oldInputs.values.backend as string | undefined;
  if (recorded !== undefined) backend.assertIs(recorded);
  run.declared.add(request.urn);
  return { inputs: call.encode({ ...call.config, backend: recorded ?? backend.name }) };
}

export async function diff(call: ResourceCall): Promise<Response> {
  const { run, resource, request, secrecy, oldOutputs } = call;
  // The engine also asks after a refresh, and about the dependents of a replacement. Those claim no VM.
  if (!run.declared.delete(request.urn)) return difference(resource, call.prior.state, call.config);

  const change = await changeOf(call);
  const planned = await plan(call, change);
  run.plans.set(request.urn, planned);
  const before = change.prior.state;
  const stored = mapValues(resource.attributes, (attribute, name) => (name === 'id' ? undefined : attribute));
  const changesAnyway =
    planned.writes.length > 0 ||
    changedAttributes(stored, before, planned.state).length > 0 ||
    keysOf(oldOutputs.values).some((name) => secrecy.isSecret(name) && !oldOutputs.secrets.has(name));
  return difference(resource, before, planned.state, changesAnyway);
}

export async function create(call: ResourceCall): Promise<Response> {
  const change = { config: call.config };
  const planned = await plan(call, change, !call.request.preview);
  return call.request.preview ? preview(call, planned) : apply(call, change);
}

export async function update(call: ResourceCall): Promise<Response> {
  if (!call.request.preview) return apply(call, await changeOf(call));
  return preview(call, call.run.plans.get(call.request.urn) ?? (await plan(call, await changeOf(call))));
}

/** The engine asks for an import as for a refresh, but with no outputs that could name a backend. */
async function find({ run, resource, request, prior }: ResourceCall): Promise<Snapshot | undefined> {
  const { backend } = prior.state;
  return typeof backend === 'string'
    ? resource.read(await run.sessionFor(backend), prior)
    : resource.import(await run.session(), request.id);
}

export async function read(call: ResourceCall): Promise<Response> {
  const found = await find(call);
  if (!found) return {};
  const inputs = keepSpelling(inputAttributes(call.resource.attributes), call.oldInputs.values, found.state);
  return {
    id: call.idOf(found.state),
    inputs: call.encodeInputs({ ...found, state: { ...found.state, ...inputs } }),
    outputs: call.encodeOutputs(found.state),
  };
}

export async function remove({ run, resource, prior }: ResourceCall): Promise<Response> {
  await resource.delete(await run.sessionFor(String(prior.state.backend)), prior);
  return {};
}
