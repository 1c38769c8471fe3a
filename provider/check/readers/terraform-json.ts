/** What `terraform show -json` and `tofu show -json` print, for a plan and for a state. */
import type { Values } from '../../policy/records';
import { fromTerraform } from '../../policy/schema/terraform-form';
import { UNKNOWN } from '../../policy/unknown';
import { pathsTo, recordOf, recordsOf, setAt, stringsOf, valueAt, type Path } from '../json';
import { attributesOf, KINDS, type Kind } from '../kinds';
import { FAILED_RUN, type Stack, type StackResource } from '../stack';
import { assertModuleDepth, readConfiguration, type ConfiguredResource } from './configuration';

const INDEX = /\[(?:\d+|"[^"\\]*(?:\\.[^"\\]*)*")\]/g;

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

const withoutIndexes = (address: string): string => address.replace(INDEX, '');

function isOmitted(kind: Kind, path: Path, configured: ConfiguredResource | undefined): boolean {
  const dottedPath = path.join('.').replace(/\.\d+/, '');
  if (!kind.computed.includes(dottedPath)) return false;
  if (configured) return configured.omits(path);
  // With no configuration to ask: a program seldom computes a whole block, but may well compute a value.
  return path.length === 1 && !['string', 'duration'].includes(kind.judged[dottedPath]?.shape.kind ?? '');
}

function plannedValues(kind: Kind, change: Values, configured: ConfiguredResource | undefined): Values {
  const values = valuesOf(kind, change.after);
  for (const path of pathsTo(true, valuesOf(kind, change.after_unknown))) {
    if (!isOmitted(kind, path, configured)) setAt(values, path, UNKNOWN);
  }
  return values;
}

/** Whether the plan replaces the resource, and names its scheduling as a cause or names no cause. */
function mayReplaceForScheduling(change: Values): boolean {
  const causes: unknown[] = Array.isArray(change.replace_paths) ? change.replace_paths : [];
  const blamed = causes.length === 0 || causes.some((path) => valueAt(path, ['0']) === 'scheduling');
  return blamed && stringsOf(change.actions).length === 2;
}

/** The addresses that references name from inside a resource's module. One that is indexed by `each` takes the resource's own key. */
function resolveReferences(references: string[], { module_address: module, index }: Values): string[] {
  const prefix = typeof module === 'string' ? `${module}.` : '';
  const keyed = typeof index === 'string' && references.some((reference) => reference.startsWith('each.'));
  return references.flatMap((reference) => [
    prefix + reference,
    ...(keyed ? [`${prefix}${reference}[${JSON.stringify(index)}]`] : []),
  ]);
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
      const written = configured?.writes(kind.computed.includes(dottedPath) ? path : path.slice(0, 1));
      return actions.includes('create') || !!written || valueAt(before(), path) !== valueAt(values, path);
    },
    sourcesOf: (attribute) => resolveReferences(configured?.referencesOf(attribute) ?? [], entry),
  };
}

export function readPlan(plan: Values): Stack {
  const configuration = readConfiguration(plan.configuration);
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
