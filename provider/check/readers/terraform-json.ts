/** What `terraform show -json` and `tofu show -json` print, for a plan and for a state. */
import type { Values } from '../../policy/records';
import { fromTerraform } from '../../policy/schema/terraform-form';
import { UNKNOWN } from '../../policy/unknown';
import { pathsTo, recordOf, recordsOf, setAt, stringsOf, valueAt, type Path } from '../json';
import { attributesOf, KINDS, type Kind } from '../kinds';
import { FAILED_RUN, type Stack, type StackResource } from '../stack';
import { readConfiguration, type ConfiguredResource } from './configuration';
import { withoutIndexes } from './late-values';
import { assertModuleDepth } from './modules';

const valuesOf = (kind: Kind, json: unknown): Values => fromTerraform(attributesOf(kind), recordOf(json));

const marksAny = (kind: Kind, marks: unknown): boolean =>
  marks === true || pathsTo(true, fromTerraform(kind.judged, recordOf(marks))).length > 0;

/** Absent unless `entry` is a managed resource that is judged, and not a deposed copy of one. */
function kindOf({ type, mode, deposed, deposed_key: deposedKey }: Values): Kind | undefined {
  return mode !== 'data' && !deposed && !deposedKey ? KINDS.get(type) : undefined;
}

function addressOf({ address, type, name }: Values): string {
  return typeof address === 'string'
    ? address
    : [type, name].filter((part) => typeof part === 'string').join('.');
}

/** Whether an attribute that the plan shows as unknown is one that the provider will fill in. */
function isOmitted(kind: Kind, path: Path, configured: ConfiguredResource | undefined): boolean {
  const computed = kind.computed.get(path.length < 3 ? path.join('.') : path.join('.').replace(/\.\d+/, ''));
  if (!computed) return false;
  // With no configuration to ask: a program seldom computes a whole block, but may well compute a value.
  return configured ? configured.omits(path, computed.isBlock) : path.length === 1 && computed.isBlock;
}

function plannedValues(kind: Kind, change: Values, configured: ConfiguredResource | undefined): Values {
  const values = valuesOf(kind, change.after);
  // An update keeps the values that the program omits, so they are known.
  const kept = valueAt(change.actions, ['0']) === 'update' ? valuesOf(kind, change.before) : undefined;
  for (const path of pathsTo(true, valuesOf(kind, change.after_unknown))) {
    if (valueAt(kept, path) !== undefined || !isOmitted(kind, path, configured)) setAt(values, path, UNKNOWN);
  }
  // Our own plans leave a new `machine` open, even one that is known.
  const machine = values.machine === UNKNOWN && configured?.constantOf('machine');
  if (machine) values.machine = valuesOf(kind, { machine }).machine;
  return values;
}

/** Whether the plan replaces the resource, and names its scheduling as a cause or names no cause. */
function mayReplaceForScheduling(change: Values): boolean {
  const causes: unknown[] = Array.isArray(change.replace_paths) ? change.replace_paths : [];
  const blamed = causes.length === 0 || causes.some((path) => valueAt(path, ['0']) === 'scheduling');
  return blamed && stringsOf(change.actions).length === 2;
}

function readChange(
  entry: Values,
  configuration: Map<string, ConfiguredResource>,
): StackResource | undefined {
  const kind = kindOf(entry);
  const change = recordOf(entry.change);
  const actions = stringsOf(change.actions);
  if (!kind || ['delete', 'forget'].includes(actions.join())) return undefined;

  const address = addressOf(entry);
  const alias = withoutIndexes(address);
  const configured = configuration.get(alias);
  const values = plannedValues(kind, change, configured);
  const before = (): Values => valuesOf(kind, change.before);
  return {
    address,
    alias,
    kind,
    values,
    replaced: mayReplaceForScheduling(change) ? before() : undefined,
    isSensitive: () => marksAny(kind, change.after_sensitive) || marksAny(kind, change.before_sensitive),
    enforces(dottedPath) {
      const path = dottedPath.split('.');
      // What a VM already has, a plan shows whether or not the program writes it.
      const written = configured?.writes(kind.computed.has(dottedPath) ? path : path.slice(0, 1));
      return actions.includes('create') || !!written || valueAt(before(), path) !== valueAt(values, path);
    },
    sourcesOf: (attribute) => configured?.sourcesOf(attribute, entry) ?? [],
  };
}

export function readPlan(plan: Values): Stack {
  const configuration = readConfiguration(plan);
  const resources = recordsOf(plan.resource_changes).flatMap(
    (entry) => readChange(entry, configuration) ?? [],
  );
  return { spelling: 'snake', resources, gaps: plan.errored === true ? [FAILED_RUN] : [] };
}

function resourcesIn(module: Values, depth: number): Values[] {
  assertModuleDepth(depth);
  return recordsOf(module.resources).concat(
    recordsOf(module.child_modules).flatMap((child) => resourcesIn(child, depth + 1)),
  );
}

function readStateEntry(entry: Values): StackResource | undefined {
  const kind = kindOf(entry);
  if (!kind) return undefined;
  const address = addressOf(entry);
  return {
    address,
    alias: withoutIndexes(address),
    kind,
    values: valuesOf(kind, entry.values),
    isSensitive: () => marksAny(kind, entry.sensitive_values),
    enforces: () => false,
    sourcesOf: () => [],
  };
}

export function readState(state: unknown): Stack {
  const entries = resourcesIn(recordOf(recordOf(state).root_module), 0);
  return { spelling: 'snake', resources: entries.flatMap((entry) => readStateEntry(entry) ?? []) };
}
