/** The entry point `hostward/pulumi/provider`: Pulumi's dynamic provider calls, translated to resources. */
import type { dynamic } from '@pulumi/pulumi';
import { Backend, chooseSimulator, simulatorOf } from '../backend';
import { CAMEL_CASE } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { blocks, formatFinding } from '../policy/finding';
import { mapValues, pick, type Values } from '../policy/records';
import { changedAttributes, replacingAttributes } from '../resources/difference';
import { PartialApply, type Resource, type Snapshot } from '../resources/resource';
import { resourceNamed } from '../resources/resources';
import { Session } from '../resources/session';
import { asInputs, bulkDiffers, onlyKnown } from './checked-inputs';
import { PROVIDER_CODE, RUN_CONTEXT, type RunContext } from './dynamic-stub';
import { logToEngine } from './engine-log';
import { simulatedNotice } from './notice';
import { fromPulumi, toPulumi } from './values';

/** The input that lists what an update will write. It stays in state, so only what this process planned counts. */
const WRITES = 'writes';
const plannedWrites = new Set<string>();

const sessions = new Map<string | undefined, Session>();

async function sessionFor(simulator: string | undefined): Promise<Session> {
  const known = sessions.get(simulator);
  if (known) return known;
  const session = new Session({ backend: new Backend({ simulator }), dialect: CAMEL_CASE });
  sessions.set(simulator, session);
  if (simulator !== undefined) await logToEngine('info', simulatedNotice(simulator));
  return session;
}

/** Only `check` is told the stack's setting, so the other calls go where it planned or where state says. */
const sessionOf = (values: Values): Promise<Session> => sessionFor(simulatorOf(String(values.backend)));

/** The host prints the stack of whatever is thrown, and the user's own errors need none. */
function withoutStack(error: unknown): never {
  throw error instanceof HostwardError ? Object.assign(error, { stack: '' }) : error;
}

function translate(resource: Resource): dynamic.ResourceProvider<Values, Values> {
  const { attributes } = resource;
  const stateIn = (values: Values): Values => fromPulumi(pick(values, Object.keys(attributes)));
  const outputsOf = ({ state }: Snapshot): Values => toPulumi({ ...state, id: undefined });

  async function check(olds: Values, news: Values): Promise<dynamic.CheckResult<Values>> {
    const { urn, preview, simulator } = news[RUN_CONTEXT] as RunContext;
    const { findings, state, writes } = await resource.plan(await sessionFor(chooseSimulator(simulator)), {
      config: fromPulumi({ ...news, [RUN_CONTEXT]: undefined, [PROVIDER_CODE]: undefined }),
      prior: olds.backend === undefined ? undefined : { state: stateIn(olds) },
      owner: urn,
      final: !preview,
    });
    for (const finding of findings)
      if (!blocks(finding)) await logToEngine('warning', formatFinding(finding), urn);
    const failures = findings
      .filter(blocks)
      .map((finding) => ({ property: '', reason: formatFinding(finding) }));
    if (failures.length > 0) return { failures };

    const inputs = asInputs(attributes, preview ? state : onlyKnown(state));
    if (writes.length === 0) return { inputs: toPulumi(inputs) };
    for (const line of writes) plannedWrites.add(line);
    await logToEngine('info', writes.join('\n'), urn);
    return { inputs: toPulumi({ ...inputs, [WRITES]: writes }) };
  }

  async function apply(inputs: Values, prior?: Snapshot): Promise<dynamic.CreateResult<Values>> {
    try {
      const applied = await resource.apply(await sessionOf(inputs), { config: stateIn(inputs), prior });
      return { id: String(applied.state.id), outs: outputsOf(applied) };
    } catch (error) {
      if (!(error instanceof PartialApply)) throw error;
      const properties = { ...outputsOf(error.snapshot), [PROVIDER_CODE]: inputs[PROVIDER_CODE] };
      throw Object.assign(error, { id: error.snapshot.state.id, reasons: [error.message], properties });
    }
  }

  return {
    check: (olds, news) =>
      check(olds, news).catch((error: unknown) => {
        if (error instanceof HostwardError) return { failures: [{ property: '', reason: error.message }] };
        throw error;
      }),

    diff(_id, outputs, inputs) {
      const planned = mapValues(attributes, (attribute, name) =>
        attribute.presence !== 'computed' || name in inputs ? attribute : undefined,
      );
      const changed = changedAttributes(planned, stateIn(outputs), stateIn(inputs));
      const writes = ((inputs[WRITES] ?? []) as string[]).some((line) => plannedWrites.has(line));
      return Promise.resolve({
        changes: changed.length > 0 || writes || bulkDiffers(attributes, outputs, inputs),
        replaces: replacingAttributes(attributes, stateIn(outputs), stateIn(inputs)),
        deleteBeforeReplace: resource.deletesFirst,
      });
    },

    create: (inputs) => apply(inputs),

    update: (_id, outputs, inputs) => apply(inputs, { state: stateIn(outputs) }),

    async read(id, outputs = {}) {
      const found = await resource
        .read(await sessionOf(outputs), { state: stateIn(outputs) })
        .catch(withoutStack);
      return found
        ? { id, props: outputsOf(found), inputs: toPulumi(asInputs(attributes, found.state)) }
        : {};
    },

    async delete(_id, outputs) {
      await resource.delete(await sessionOf(outputs), { state: stateIn(outputs) }).catch(withoutStack);
    },
  };
}

export function dynamicProvider(name: string): dynamic.ResourceProvider<Values, Values> {
  return translate(resourceNamed(name));
}
