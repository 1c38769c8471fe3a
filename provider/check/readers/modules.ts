/** The modules of a plan's `configuration`, and where the values of their expressions come from. */
import { HostwardError } from '../../policy/errors';
import { isRecord, type Values } from '../../policy/records';
import { recordOf, recordsOf, stringsOf, valueAt } from '../json';
import { INDEX, withoutIndexes, type LateValues } from './late-values';

const DEEPEST_MODULE = 100;

export function assertModuleDepth(depth: number): void {
  if (depth > DEEPEST_MODULE) throw new HostwardError(`Its modules nest more than ${DEEPEST_MODULE} deep.`);
}

const ALWAYS_KNOWN = /^(count\.index|each\.key|path\.|terraform\.)/;
const VARIABLE = /^var\.([^.[]+)/;
const OUTPUT = /^(module\.([^.[]+)(?:\[.*\])?)\.([^.[]+)$/;
const LAST_CALL = new RegExp(String.raw`module\.[^.[]+(?:${INDEX.source})?\.$`);

export const isExpression = (node: unknown): node is Values =>
  isRecord(node) && ('references' in node || 'constant_value' in node);

/** The references of an expression in `block`, with those of its `for_each` in place of `each.value`. */
export function referencesOf(expression: unknown, block: Values = {}): string[] {
  const references = stringsOf(recordOf(expression).references);
  if (!references.includes('each.value')) return references;
  const own = references.filter((reference) => !reference.startsWith('each.value'));
  return [...own, 'each.key', ...referencesOf(block.for_each_expression)];
}

/** Every reference that a module's own blocks show, without indexes. */
function shownReferences({ resources, outputs, module_calls: calls }: Values): Set<string> {
  const shown = new Set<string>();
  const nodes: unknown[] = [resources, outputs];
  for (const call of Object.values(recordOf(calls))) nodes.push({ ...recordOf(call), module: undefined });
  for (const node of nodes) {
    if (isExpression(node)) for (const reference of referencesOf(node)) shown.add(withoutIndexes(reference));
    else if (typeof node === 'object' && node) for (const member of Object.values(node)) nodes.push(member);
  }
  return shown;
}

export class ConfiguredModule {
  readonly resources: Values[];
  readonly children = new Map<string, ConfiguredModule>();
  /** Whether this module, or one below it, has a value that is not known until apply. */
  private readonly hasLateValue: boolean;
  private readonly lateVariables = new Map<string, boolean>();
  private takesLateValue?: boolean;
  private settings?: { references: string[]; hidden: boolean };

  constructor(
    private readonly body: Values,
    private readonly late: LateValues | undefined,
    readonly prefix = '',
    /** The `module` block that calls it. */
    private readonly call?: { block: Values; parent: ConfiguredModule; depth: number },
  ) {
    const depth = call?.depth ?? 0;
    assertModuleDepth(depth);
    this.resources = recordsOf(body.resources);
    for (const [name, given] of Object.entries(recordOf(body.module_calls))) {
      const block = recordOf(given);
      const from = { block, parent: this, depth: depth + 1 };
      this.children.set(
        name,
        new ConfiguredModule(recordOf(block.module), late, `${prefix}module.${name}.`, from),
      );
    }
    this.hasLateValue =
      (late?.has(prefix) ?? true) || [...this.children.values()].some((child) => child.hasLateValue);
  }

  /** Whether the value of a reference may not be known until apply. */
  mayBeLate(reference: string): boolean {
    if (reference.startsWith('local.')) return this.unshownMayBeLate();
    const [, variable] = VARIABLE.exec(reference) ?? [];
    if (variable === undefined) return !ALWAYS_KNOWN.test(reference);
    let verdict = this.lateVariables.get(variable);
    // The root module's variables are known, and so are the defaults of any other's.
    verdict ??= this.argument(variable).some((source) => this.call?.parent.mayBeLate(source));
    this.lateVariables.set(variable, verdict);
    return verdict;
  }

  /** The same for what a plan does not show: a local, or the content of a `dynamic` block. */
  unshownMayBeLate(): boolean {
    return (
      this.hasLateValue ||
      (this.takesLateValue ??= this.variables().some((name) => this.mayBeLate(`var.${name}`)))
    );
  }

  /** Whether a late setting is used where the plan does not show it, as the `for_each` of a `dynamic` block is. */
  hidesLateSetting(): boolean {
    return this.lateSettings().hidden;
  }

  /**
   * The addresses that references name, followed through variables and outputs. `instance` is this module's
   * prefix with its indexes.
   */
  resolve(references: readonly string[], instance: string, seen = new Set<string>()): string[] {
    return references.flatMap((reference) => {
      if (seen.has(instance + reference)) return [];
      seen.add(instance + reference);
      const [, variable] = VARIABLE.exec(reference) ?? [];
      if (variable !== undefined)
        return (
          this.call?.parent.resolve(this.argument(variable), instance.replace(LAST_CALL, ''), seen) ?? []
        );
      const [, call = '', name = '', output = ''] = OUTPUT.exec(reference) ?? [];
      const child = this.children.get(name);
      if (!child) return instance + reference;
      const expression = valueAt(child.body, ['outputs', output, 'expression']);
      // Only the way down is followed from here, so that a chain of modules cannot exhaust the stack.
      const sources = referencesOf(expression).filter((source) => !VARIABLE.test(source));
      return child.resolve(sources, `${instance}${call}.`, seen);
    });
  }

  private variables(): string[] {
    return Object.keys(recordOf(this.call?.block.expressions));
  }

  private argument(variable: string): string[] {
    return referencesOf(valueAt(this.call?.block, ['expressions', variable]), this.call?.block);
  }

  private lateSettings(): { references: string[]; hidden: boolean } {
    if (this.settings) return this.settings;
    const outer = this.call?.parent.lateSettings();
    const isOuterSetting = (source: string): boolean =>
      source.startsWith('local.') ? !!outer?.hidden : !!outer?.references.includes(withoutIndexes(source));
    const variables = this.variables().filter((name) => this.argument(name).some(isOuterSetting));
    const references = [...new Set(this.late?.get(this.prefix)), ...variables.map((name) => `var.${name}`)];
    const shown = references.length > 0 ? shownReferences(this.body) : undefined;
    return (this.settings = { references, hidden: references.some((reference) => !shown?.has(reference)) });
  }
}
