/** The entry point `hostward/pulumi/provider`: Pulumi's dynamic provider calls, translated to resources. */
import type { dynamic } from '@pulumi/pulumi';
import { chooseSimulator, simulatorOf } from '../backend';
import { mapValues, pick, type Values } from '../policy/records';
import { changedAttributes, replacingAttributes } from '../resources/difference';
import { PartialApply, type Resource, type Snapshot } from '../resources/resource';
import { resourceNamed } from '../resources/resources';
import type { Session } from '../resources/session';
import { asInputs, bulkDiffers, onlyKnown } from './checked-inputs';
import { PROVIDER_CODE, RUN_CONTEXT, type RunContext } from './dynamic-stub';
import { logToEngine } from './engine-log';
import { sparingIgnored } from './ignore-changes';
import { Reporter } from './reporter';
import { Run } from './run';
import { Secrecy } from './secrecy';
import { fromPulumi, toPulumi } from './values';

/** The input that lists what an update will write. It stays in state, so only what this process planned counts. */
const WRITES = 'writes';
const plannedWrites = new Set<string>();

/** The input and output that keeps the context's `secrets` for the calls after `check`. */
const SECRET_INPUTS = '__secrets';

const NO_CONTEXT = `A transformation dropped the input ${RUN_CONTEXT}, or ignores it with "*". Keep it, and name the arguments to ignore.`;

const run = new Run(logToEngine);

/** Only `check` is told the stack's setting, so the other calls go where it planned or where state says. */
const sessionOf = (values: Values): Promise<Session> => run.sessionIn(simulatorOf(String(values.backend)));

function translate(resource: Resource): dynamic.ResourceProvider<Values, Values> {
  const { attributes } = resource;
  const stateIn = (values: Values): Values => fromPulumi(pick(values, Object.keys(attributes)));

  const secrecyOf = (given: Values): Secrecy =>
    new Secrecy(run, attributes, {
      values: stateIn(given),
      secrets: new Set(given[SECRET_INPUTS] as string[]),
    });

  const reporterFor = (given: Values, urn?: string): Reporter => new Reporter(run.log, secrecyOf(given), urn);

  /** The host prints the stack of whatever is thrown, and the reasons say all that there is to say. */
  const failure = (error: unknown, given: Values): Error =>
    Object.assign(new Error(reporterFor(given).reasons(error).join('\n')), { stack: '' });

  /** `values` for the engine. What follows from a secret of `given` is secret too, a digest or a list of writes included. */
  function reply(values: Values, given: Values): Values {
    const { isSecret } = secrecyOf(given);
    const plain = toPulumi(values, (name) => (name in attributes ? isSecret(name) : SECRET_INPUTS in given));
    return { ...plain, ...pick(given, [SECRET_INPUTS, PROVIDER_CODE]) };
  }

  const outputsOf = ({ state }: Snapshot, given: Values): Values => reply({ ...state, id: undefined }, given);

  async function check(olds: Values, news: Values): Promise<dynamic.CheckResult<Values>> {
    const { urn, preview, simulator, unknownTarget, ignoreChanges = [] } = news[RUN_CONTEXT] as RunContext;
    const report = reporterFor(news, urn);
    const session = await run.sessionIn(chooseSimulator(simulator));
    const config = fromPulumi(mapValues(news, (value, name) => (name.startsWith('__') ? undefined : value)));
    const prior = olds.backend === undefined ? undefined : { state: stateIn(olds) };
    const spared = prior && (await sparingIgnored(resource, session, { config, prior }, ignoreChanges));
    const { findings, state, writes } = await resource.plan(session, {
      config: spared?.config ?? config,
      prior,
      owner: urn,
      unknownTarget,
      final: !preview,
    });
    await report.findings(findings);
    await report.writes(writes);

    const inputs = asInputs(attributes, preview ? state : onlyKnown(state));
    if (writes.length === 0) return { inputs: reply(inputs, news) };
    for (const line of writes) plannedWrites.add(line);
    return { inputs: reply({ ...inputs, [WRITES]: writes }, news) };
  }

  async function apply(inputs: Values, prior?: Snapshot): Promise<dynamic.CreateResult<Values>> {
    const secrecy = secrecyOf(inputs);
    try {
      const applied = await resource.apply(await sessionOf(inputs), { config: stateIn(inputs), prior });
      return { id: secrecy.idOf(resource, applied.state), outs: outputsOf(applied, inputs) };
    } catch (error) {
      const thrown = failure(error, inputs);
      if (!(error instanceof PartialApply)) throw thrown;
      throw Object.assign(thrown, {
        id: secrecy.idOf(resource, error.snapshot.state),
        reasons: [thrown.message],
        properties: outputsOf(error.snapshot, inputs),
      });
    }
  }

  /** A call that has only the outputs to go by. */
  async function onState<T>(
    outputs: Values,
    call: (session: Session, prior: Snapshot) => Promise<T>,
  ): Promise<T> {
    return call(await sessionOf(outputs), { state: stateIn(outputs) }).catch((error: unknown) => {
      throw failure(error, outputs);
    });
  }

  return {
    check(olds, given) {
      if (!(RUN_CONTEXT in given))
        return Promise.resolve({ failures: [{ property: '', reason: NO_CONTEXT }] });
      const { secrets } = given[RUN_CONTEXT] as RunContext;
      const news = { ...given, ...(secrets && { [SECRET_INPUTS]: secrets }) };
      return check(olds, news).catch((error: unknown) => ({
        failures: reporterFor(news)
          .reasons(error)
          .map((reason) => ({ property: '', reason })),
      }));
    },

    diff(_id, outputs, inputs) {
      const planned = mapValues(attributes, (attribute, name) =>
        attribute.presence !== 'computed' || name in inputs ? attribute : undefined,
      );
      const changed = changedAttributes(planned, stateIn(outputs), stateIn(inputs));
      const writes = ((inputs[WRITES] ?? []) as string[]).some((line) => plannedWrites.has(line));
      const secrecyChanges = String(inputs[SECRET_INPUTS]) !== String(outputs[SECRET_INPUTS]);
      return Promise.resolve({
        changes: changed.length > 0 || writes || secrecyChanges || bulkDiffers(attributes, outputs, inputs),
        replaces: replacingAttributes(attributes, stateIn(outputs), stateIn(inputs)),
        deleteBeforeReplace: resource.deletesFirst,
      });
    },

    create: (inputs) => apply(inputs),

    update: (_id, outputs, inputs) => apply(inputs, { state: stateIn(outputs) }),

    async read(id, outputs = {}) {
      const found = await onState(outputs, (session, prior) => resource.read(session, prior));
      if (!found) return {};
      return {
        id,
        props: outputsOf(found, outputs),
        inputs: reply(asInputs(attributes, found.state), outputs),
      };
    },

    delete: (_id, outputs) => onState(outputs, (session, prior) => resource.delete(session, prior)),
  };
}

export function dynamicProvider(name: string): dynamic.ResourceProvider<Values, Values> {
  return translate(resourceNamed(name));
}
