/** An engine in a few lines, for tests that need more runs than a real one has time for. */
import { isDeepStrictEqual } from 'node:util';
import { Backend } from '../../provider/backend';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { HostwardError } from '../../provider/policy/errors';
import { blocks, formatFinding } from '../../provider/policy/finding';
import { isRecord, mapValues } from '../../provider/policy/records';
import { UNKNOWN } from '../../provider/policy/unknown';
import { changedAttributes } from '../../provider/resources/difference';
import { PartialApply } from '../../provider/resources/resource';
import { resourceNamed } from '../../provider/resources/resources';
import { Session } from '../../provider/resources/session';

/** As a state file would keep it. */
const stored = (snapshot) => JSON.parse(JSON.stringify(snapshot));

function resolve(value, states) {
  if (Array.isArray(value)) return value.map((element) => resolve(element, states));
  if (value?.$ref) return states[value.$ref][value.output];
  if (value?.$after) return states[value.$after].id === UNKNOWN ? UNKNOWN : value.value;
  return value;
}

/** Whether `actual` is as planned, wherever the plan knew. */
function fulfils(planned, actual) {
  if (planned === UNKNOWN) return true;
  if (!isRecord(planned) || !isRecord(actual)) return isDeepStrictEqual(planned, actual);
  return Object.keys({ ...planned, ...actual }).every((key) => fulfils(planned[key], actual[key]));
}

/**
 * With `likeTerraform` it keeps what was observed, plans before it applies, and holds each apply to its
 * plan. Without, it keeps state alone and plans each resource just before applying it, as Pulumi does.
 */
export class DirectStack {
  /** `{ type, snapshot }` by name. */
  resources = {};

  /** `transport` stands in for HTTP. */
  constructor(simulator, { likeTerraform = true, transport = undefined } = {}) {
    Object.assign(this, { simulator, likeTerraform, transport });
  }

  state = () => mapValues(this.resources, ({ snapshot }) => snapshot.state);

  plan = (program, { refresh = true } = {}) =>
    this.#run(async (result) => {
      await this.#plan(program, refresh ? await this.#refreshed() : this.resources, result);
    });

  /** `meanwhile` runs between the plan and the apply. `surprises` names what did not come out as planned. */
  apply = (program, { refresh = true, meanwhile = undefined } = {}) =>
    this.#run(async (result) => {
      if (refresh) this.resources = await this.#refreshed();
      const planned = await this.#plan(program, this.resources, result);
      if (!result.ok) return;
      await meanwhile?.();
      const session = this.#session();
      for (const name of Object.keys(program)) {
        await this.#apply(session, name, program[name], planned[name]);
        if (!fulfils(planned[name].state, this.resources[name].snapshot.state)) result.surprises.push(name);
      }
      for (const name of Object.keys(this.resources).reverse())
        if (!(name in program)) await this.#delete(session, name);
    });

  destroy = () => this.apply({});

  import = (program, ids) =>
    this.#run(async () => {
      for (const [name, { type }] of Object.entries(program)) {
        this.#keep(name, type, await resourceNamed(type).import(this.#session(), ids[name]));
      }
    });

  #session() {
    return new Session({
      backend: new Backend({ simulator: this.simulator, transport: this.transport }),
      dialect: CAMEL_CASE,
    });
  }

  #kept = (type, snapshot) => ({
    type,
    snapshot: stored(this.likeTerraform ? snapshot : { ...snapshot, observed: undefined }),
  });

  #keep(name, type, snapshot) {
    this.resources = { ...this.resources, [name]: this.#kept(type, snapshot) };
  }

  async #run(work) {
    const result = {
      ok: true,
      changes: {},
      errors: '',
      warnings: '',
      findings: [],
      writes: [],
      planned: {},
      surprises: [],
    };
    await work(result).catch((error) => {
      if (!(error instanceof HostwardError)) throw error;
      Object.assign(result, { ok: false, errors: result.errors + error.message });
    });
    return result;
  }

  async #refreshed() {
    const session = this.#session();
    const reads = Object.entries(this.resources).map(async ([name, { type, snapshot }]) => {
      const found = await resourceNamed(type).read(session, snapshot);
      return found ? [[name, this.#kept(type, found)]] : [];
    });
    return Object.fromEntries((await Promise.all(reads)).flat());
  }

  async #planOne(session, request, type) {
    const resource = resourceNamed(type);
    const plan = await resource.plan(session, request);
    if (!request.prior) return { ...plan, action: 'create' };
    if (plan.replaces.length > 0) {
      return { ...(await resource.plan(session, { ...request, prior: undefined })), action: 'replace' };
    }
    const differs = changedAttributes(resource.attributes, request.prior.state, plan.state).length > 0;
    // Terraform sees nothing but state, so there a write must show in it.
    return {
      ...plan,
      action: differs || (!this.likeTerraform && plan.writes.length > 0) ? 'update' : undefined,
    };
  }

  async #plan(program, resources, result) {
    const session = this.#session();
    const plans = {};
    for (const [name, { type, args }] of Object.entries(program)) {
      const config = mapValues(args, (value) => resolve(value, result.planned));
      const plan = (plans[name] = await this.#planOne(
        session,
        { config, prior: resources[name]?.snapshot, owner: name },
        type,
      ));
      result.planned[name] = plan.state;
      result.findings.push(...plan.findings);
      result.writes.push(...plan.writes);
      if (plan.action) result.changes[name] = plan.action;
    }
    for (const name of Object.keys(resources)) if (!(name in program)) result.changes[name] = 'delete';
    result.ok = !result.findings.some(blocks);
    result.errors = result.findings.filter(blocks).map(formatFinding).join('\n');
    result.warnings = result.findings
      .filter((finding) => !blocks(finding))
      .map(formatFinding)
      .join('\n');
    return plans;
  }

  async #apply(session, name, { type, args }, planned) {
    if (this.likeTerraform && !planned.action) return;
    if (planned.action === 'replace') await this.#delete(session, name);
    const states = this.state();
    const config = mapValues(args, (value) => resolve(value, states));
    const change = { config, prior: this.resources[name]?.snapshot };
    const final = await this.#planOne(session, { ...change, owner: name, final: !this.likeTerraform }, type);
    if (final.findings.some(blocks))
      throw new HostwardError(final.findings.filter(blocks).map(formatFinding).join('\n'));
    if (this.likeTerraform && !fulfils(planned.state, final.state))
      throw new HostwardError(`${name}: inconsistent final plan.`);
    if (!this.likeTerraform && !final.action) return;

    try {
      this.#keep(name, type, await resourceNamed(type).apply(session, change));
    } catch (error) {
      if (error instanceof PartialApply) this.#keep(name, type, error.snapshot);
      throw error;
    }
  }

  async #delete(session, name) {
    const { [name]: resource, ...others } = this.resources;
    await resourceNamed(resource.type).delete(session, resource.snapshot);
    this.resources = others;
  }
}
