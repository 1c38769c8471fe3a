/** What `pulumi preview --json` and `pulumi stack export` print. */
import { isRecord, keysOf, mapValues, type Values } from '../../policy/records';
import { KIND_KEY, UNKNOWN_TEXT } from '../../policy/schema/pulumi-markers';
import { plural } from '../../policy/text';
import { UNKNOWN } from '../../policy/unknown';
import { DEEPEST_ATTRIBUTE, recordOf, recordsOf, stringsOf, valueAt } from '../json';
import { attributesOf, KINDS, type Kind } from '../kinds';
import { FAILED_RUN, type Gap, type Stack, type StackResource } from '../stack';
import { enforcesUnless, withProviderDefaults } from './program';

const MASKED = '[secret]';

/** The operations after which the resource is in the stack, as the step's new state has it. */
const KEEPING = ['same', 'create', 'update', 'replace', 'create-replacement', 'import', 'import-replacement'];

/** A secret is never opened, so it is as good as unknown. */
const isUnknown = (part: unknown): boolean =>
  part === UNKNOWN_TEXT || part === MASKED || (isRecord(part) && KIND_KEY in part);

/** `value` with its unknowns marked, and without nulls. Most need no change, and are not copied. */
function plain(value: unknown, depth = 0): unknown {
  if (isUnknown(value)) return UNKNOWN;
  if (value === null || depth > DEEPEST_ATTRIBUTE) return undefined;
  if (typeof value !== 'object') return value;
  let copy: Values | undefined;
  for (const key of Object.keys(value)) {
    const given = (value as Values)[key];
    const member = plain(given, depth + 1);
    if (member !== given) (copy ??= { ...value })[key] = member;
  }
  if (!copy) return value;
  return Array.isArray(value) ? Object.values(copy) : mapValues(copy, (member) => member);
}

function valuesOf(kind: Kind, properties: unknown): Values {
  const attributes = attributesOf(kind);
  return mapValues(recordOf(properties), (value, name) =>
    Object.hasOwn(attributes, name) ? plain(value) : undefined,
  );
}

const inputsOf = (kind: Kind, state: Values): Values =>
  withProviderDefaults(kind, valuesOf(kind, state.inputs));

/** A resource that exists keeps what its inputs omit. */
function fillFromLive(kind: Kind, values: Values, { id, outputs }: Values): void {
  if (id) values.id = plain(id);
  if (kind.own) return;
  const live = recordOf(outputs);
  for (const name of keysOf(attributesOf(kind))) {
    const given = values[name];
    if (live[name] === undefined || (given !== undefined && !isRecord(given))) continue;
    const computed = (member: unknown, key: string): unknown =>
      kind.computed.has(`${name}.${key}`) ? plain(member) : undefined;
    const kept = given ? { ...mapValues(recordOf(live[name]), computed), ...given } : plain(live[name]);
    if (kept !== undefined) values[name] = kept;
  }
}

/**
 * A resource from its state: `urn`, `type`, `inputs`, `ignoreChanges` and `propertyDependencies`.
 * `live` is the state of the resource that it updates, and `replaced` that of one that it replaces.
 */
export function readPulumiResource(
  state: Values,
  { live, replaced }: { live?: unknown; replaced?: Values } = {},
): StackResource | undefined {
  const { urn, type } = state;
  const kind = KINDS.get(type);
  if (!kind || typeof urn !== 'string' || state.external === true) return undefined;

  const values = inputsOf(kind, state);
  if (isRecord(live)) fillFromLive(kind, values, live);
  return {
    address: urn,
    alias: urn.split('::').slice(3).join('::'),
    kind,
    values,
    replaced: replaced && { ...valuesOf(kind, replaced.inputs), ...valuesOf(kind, replaced.outputs) },
    isSensitive: () => false,
    enforces: (path) =>
      valueAt(inputsOf(kind, state), path.split('.')) !== undefined &&
      enforcesUnless(stringsOf(state.ignoreChanges))(path),
    sourcesOf: (attribute) => stringsOf(valueAt(state.propertyDependencies, [attribute])),
  };
}

function readStep({ op, urn, newState, oldState, replaceReasons }: Values): StackResource | undefined {
  const state = Object.assign({ urn }, newState);
  if (op !== 'replace' && op !== 'create-replacement') return readPulumiResource(state, { live: oldState });
  const reasons = stringsOf(replaceReasons);
  const blamed = reasons.length === 0 || reasons.some((reason) => reason.startsWith('scheduling'));
  return readPulumiResource(state, { replaced: blamed ? recordOf(oldState) : undefined });
}

function gapsOf(preview: Values, steps: Values[]): Gap[] {
  const unchanged = valueAt(preview, ['changeSummary', 'same']);
  const leftOut =
    typeof unchanged === 'number' ? unchanged - steps.filter(({ op }) => op === 'same').length : 0;
  return [
    ...(recordsOf(preview.diagnostics).some(({ severity }) => severity === 'error') ? [FAILED_RUN] : []),
    ...(leftOut > 0
      ? [
          {
            message: `The preview leaves out ${plural(leftOut, 'unchanged resource')}.`,
            fix: 'Run it with --show-sames.',
          },
        ]
      : []),
  ];
}

export function readPreview(preview: Values): Stack {
  const steps = recordsOf(preview.steps);
  // A replacement takes several steps, which all carry the new state.
  const lastSteps = new Map(
    steps.filter(({ op }) => KEEPING.includes(op as string)).map((step) => [step.urn, step]),
  );
  const resources = [...lastSteps.values()].flatMap((step) => readStep(step) ?? []);
  return { spelling: 'camel', resources, gaps: gapsOf(preview, steps) };
}

export function readExport(deployment: unknown): Stack {
  const resources = recordsOf(recordOf(deployment).resources)
    .filter((state) => state.delete !== true)
    .flatMap((state) => readPulumiResource(state, { live: state }) ?? []);
  return { spelling: 'camel', resources };
}
