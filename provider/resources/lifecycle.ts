/** The steps that every resource shares: reading its inputs, waivers, spelling, and which backend it lives in. */
import type { Dialect } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { blocks, refuseIfBlocked, type Finding } from '../policy/finding';
import { inputAttributes, readInputs } from '../policy/inputs';
import type { CloudName } from '../policy/model';
import { mapValues, type Values } from '../policy/records';
import type { RuleInfo } from '../policy/rule';
import { computed, STRING, type Attributes } from '../policy/schema/shape';
import { UNKNOWN } from '../policy/unknown';
import { changedAttributes, keepSpelling, replacingAttributes } from './difference';
import { PartialApply, type Change, type PlanRequest, type Resource, type Snapshot } from './resource';
import type { Session } from './session';
import { allowAttribute, applyWaivers } from './waivers';

export interface Draft {
  findings: Finding[];
  /** Those left out are unknown. With none at all, they stay as they were unless an input changes. */
  outputs?: Values;
  writes?: string[];
}

/** What is particular to one resource. Each `config` has been read, and each `state` returned is laid over the inputs. */
export interface Lifecycle {
  readonly model: { readonly cloud: CloudName; readonly rules: readonly RuleInfo[] };
  readonly name: string;
  readonly description: string;
  readonly attributes: Attributes;
  validate(config: Values, dialect: Dialect): Finding[];
  /** Its findings are added to those of `validate`, and replace any of the same rule and attribute. */
  plan(session: Session, request: PlanRequest): Promise<Draft>;
  apply(session: Session, change: Change): Promise<Snapshot>;
  read(session: Session, prior: Snapshot): Promise<Snapshot | undefined>;
  import(session: Session, id: string): Promise<Snapshot>;
  /** Without it, removing the resource leaves the cloud as it is. */
  delete?(session: Session, prior: Snapshot): Promise<void>;
}

const BACKEND = computed(
  STRING,
  'Where the resource lives: `cloud`, or `simulator:` and its directory or URL.',
);

/** The backend as state records it. Throws unless a resource that exists lives in this run's. */
function backendOf({ backend }: Session, prior: Snapshot | undefined): string {
  const recorded = prior?.state.backend;
  if (typeof recorded !== 'string') return backend.name;
  backend.assertIs(recorded);
  return recorded;
}

function supersede(earlier: readonly Finding[], later: readonly Finding[]): Finding[] {
  const isRestated = ({ rule, attribute }: Finding): boolean =>
    later.some((other) => other.rule === rule && other.attribute === attribute);
  return [...earlier.filter((finding) => !isRestated(finding)), ...later];
}

export function defineResource(lifecycle: Lifecycle): Resource {
  const { model, name, description } = lifecycle;
  const attributes: Attributes = {
    ...lifecycle.attributes,
    allow: allowAttribute(model.rules),
    backend: BACKEND,
  };
  const inputs = inputAttributes(attributes);

  /** `config` has been read. `findings` have had its waivers applied. */
  function examine(given: Values, dialect: Dialect): { config: Values; findings: Finding[] } {
    const isOutput = (key: string): boolean => attributes[key]?.presence === 'computed';
    const givenInputs = mapValues(given, (value, key) => (isOutput(key) ? undefined : value));
    const { values: config, findings: invalid } = readInputs(attributes, givenInputs, dialect);
    // Waivers that cannot be read waive nothing, unlike those that are not known yet.
    if (config.allow === UNKNOWN && given.allow !== UNKNOWN) delete config.allow;
    return { config, findings: [...invalid, ...applyWaivers(lifecycle.validate(config, dialect), config)] };
  }

  function stateOf(values: Values, prior: Snapshot | undefined, backend: string): Values {
    return keepSpelling(attributes, prior?.state ?? {}, { ...values, backend });
  }

  return {
    cloud: model.cloud,
    name,
    description,
    attributes,
    deletesFirst: 'delete' in lifecycle,

    validate: (config, dialect) => examine(config, dialect).findings,

    async plan(session, request) {
      const { prior } = request;
      const { config, findings } = examine(request.config, session.dialect);
      const backend = backendOf(session, prior);
      const draft = await lifecycle.plan(session, { ...request, config }).catch((error: unknown) => {
        // What is wrong with the configuration comes before what is wrong with the cloud.
        if (error instanceof HostwardError && findings.some(blocks)) return undefined;
        throw error;
      });
      const unchanged = prior && changedAttributes(inputs, prior.state, config).length === 0;
      const outputs = draft?.outputs ?? (unchanged ? prior.state : {});
      const planned = mapValues(attributes, (_, key) =>
        key in inputs ? config[key] : (outputs[key] ?? UNKNOWN),
      );
      return {
        findings: supersede(findings, applyWaivers(draft?.findings ?? [], config)),
        state: stateOf(planned, prior, backend),
        replaces: prior ? replacingAttributes(inputs, prior.state, config) : [],
        writes: draft?.writes ?? [],
      };
    },

    async apply(session, { config: given, prior }) {
      const { config, findings } = examine(given, session.dialect);
      refuseIfBlocked(findings);
      const backend = backendOf(session, prior);
      const complete = ({ state, observed }: Snapshot): Snapshot => ({
        state: stateOf({ ...config, ...state }, prior, backend),
        observed,
      });
      try {
        return complete(await lifecycle.apply(session, { config, prior }));
      } catch (error) {
        throw error instanceof PartialApply
          ? new PartialApply(error.message, complete(error.snapshot))
          : error;
      }
    },

    async read(session, prior) {
      const backend = backendOf(session, prior);
      const found = await lifecycle.read(session, prior);
      return (
        found && { ...prior, ...found, state: stateOf({ ...prior.state, ...found.state }, prior, backend) }
      );
    },

    async import(session, id) {
      const found = await lifecycle.import(session, id);
      return { ...found, state: stateOf(found.state, undefined, session.backend.name), imported: true };
    },

    async delete(session, prior) {
      backendOf(session, prior);
      await lifecycle.delete?.(session, prior);
    },
  };
}
