/** What `terraform show -json` and `tofu show -json` print, for a plan and for a state. */
import type { Values } from '../../policy/records';
import { fromTerraform } from '../../policy/schema/terraform-form';
import { UNKNOWN } from '../../policy/unknown';
import { markedPaths, recordOf, recordsOf, setAt, stringsOf, valueAt, type Path } from '../json';
import { attributesOf, KINDS, type Kind } from '../kinds';
import { FAILED_RUN, type Stack, type StackResource } from '../stack';
import { assertModuleDepth, readConfiguration, type ConfiguredResource } from './configuration';

const INDEX = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;

const valuesOf = (kind: Kind, json: unknown): Values => fromTerraform(attributesOf(kind), recordOf(json));

const marksAny = (kind: Kind, marks: unknown): boolean =>
  marks === true || markedPaths(fromTerraform(kind.judged, recordOf(marks))).length > 0;

/** The resource of a kind that is judged, if `entry` is one. */
function identify({
  type,
  mode = 'managed',
  address,
  name,
  deposed,
  deposed_key,
}: Values): Pick<StackResource, 'kind' | 'address' | 'alias'> | undefined {
  const kind = KINDS.get(type);
  if (!kind || mode !== 'managed' || deposed || deposed_key) return undefined;
  const full =
    typeof address === 'string' ? address : [type, name].filter((part) => typeof part === 'string').join('.');
  return { kind, address: full, alias: full.replace(INDEX, '') };
}

function isOmitted(kind: Kind, path: Path, configured: ConfiguredResource | undefined): boolean {
  const names = path.filter((key) => !/^\d/.test(key));
  if (!kind.computed.includes(names.join('.'))) return false;
  if (configured) return configured.omits(path);
  // With no configuration to ask: a program seldom computes a whole block, but may well compute a value.
  return path.length === 1 && !['string', 'duration'].includes(kind.judged[names.join()]?.shape.kind ?? '');
}

function plannedValues(kind: Kind, change: Values, configured: ConfiguredResource | undefined): Values {
  const values = valuesOf(kind, change.after);
  for (const path of markedPaths(valuesOf(kind, change.after_unknown))) {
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

export function readPlan(plan: Values): Stack {
  const configuration = readConfiguration(plan.configuration);
  const resources = recordsOf(plan.resource_changes).flatMap((entry): StackResource[] => {
    const identity = identify(entry);
    const change = recordOf(entry.change);
    if (!identity || change.after === null) return [];
    const actions = stringsOf(change.actions);
    if (actions.length === 1 && (actions[0] === 'delete' || actions[0] === 'forget')) return [];

    const { kind } = identity;
    const configured = configuration.get(identity.alias ?? '');
    const values = plannedValues(kind, change, configured);
    const before = (): Values => valuesOf(kind, change.before);
    return [
      {
        ...identity,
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
      },
    ];
  });
  return { spelling: 'snake', resources, gaps: plan.errored === true ? [FAILED_RUN] : [] };
}

function resourcesIn(module: Values, depth: number): Values[] {
  assertModuleDepth(depth);
  return recordsOf(module.resources).concat(
    recordsOf(module.child_modules).flatMap((child) => resourcesIn(child, depth + 1)),
  );
}

export function readState(state: unknown): Stack {
  const resources = resourcesIn(recordOf(recordOf(state).root_module), 0).flatMap(
    (entry): StackResource[] => {
      const identity = identify(entry);
      if (!identity) return [];
      return [
        {
          ...identity,
          values: valuesOf(identity.kind, entry.values),
          isSensitive: () => marksAny(identity.kind, entry.sensitive_values),
          enforces: () => false,
          sourcesOf: () => [],
        },
      ];
    },
  );
  return { spelling: 'snake', resources };
}
