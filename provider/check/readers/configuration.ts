/**
 * A plan shows a computed attribute as unknown both when the program omits it and when the program's value
 * is not known until apply. Only the plan's `configuration` tells the two apart.
 */
import { HostwardError } from '../../policy/errors';
import { isRecord, type Values } from '../../policy/records';
import { fromTerraform } from '../../policy/schema/terraform-form';
import { recordOf, recordsOf, stringsOf, valueAt, type Path } from '../json';
import { attributesOf, KINDS } from '../kinds';

const DEEPEST_MODULE = 100;

export function assertModuleDepth(depth: number): void {
  if (depth > DEEPEST_MODULE) throw new HostwardError(`Its modules nest more than ${DEEPEST_MODULE} deep.`);
}

/** A `resource` or `module` block, and the module block that it stands under, if any. */
interface Block {
  readonly expressions: Values;
  readonly forEach: unknown;
  readonly call?: Block;
}

const ALWAYS_KNOWN = /^(count\.index|each\.key|path\.|terraform\.)/;

const isExpression = (node: unknown): node is Values =>
  isRecord(node) && ('references' in node || 'constant_value' in node);

export class ConfiguredResource {
  constructor(
    private readonly block: Block,
    private readonly verdicts: Map<Values, boolean>,
  ) {}

  /** Whether the program writes the attribute. It cannot see into a `dynamic` block, which plans leave out. */
  writes(path: Path): boolean {
    return this.expressionAt(path) !== undefined;
  }

  /** Whether an attribute that the plan shows as unknown is in truth omitted, or null. */
  omits(path: Path): boolean {
    const expression = this.expressionAt(path);
    // With no block around it either, the attribute stands in a dynamic block.
    if (expression === undefined) return path.length === 1 || this.writes(path.slice(0, -1));
    return !this.mayBeUnknown(expression, this.block);
  }

  /** The references of an attribute, with those of `for_each` in place of `each.value`. */
  referencesOf(attribute: string): string[] {
    const references = stringsOf(recordOf(this.block.expressions[attribute]).references);
    if (!references.includes('each.value')) return references;
    return [...references, ...stringsOf(recordOf(this.block.forEach).references)];
  }

  private expressionAt(path: Path): unknown {
    return path.reduce<unknown>(
      (node, key) => (isExpression(node) ? node : valueAt(node, [key])),
      this.block.expressions,
    );
  }

  private mayBeUnknown(expression: unknown, block: Block): boolean {
    if (!isExpression(expression)) return true;
    let verdict = this.verdicts.get(expression);
    if (verdict === undefined) {
      this.verdicts.set(expression, true);
      verdict = stringsOf(expression.references).some((reference) => this.leadsToUnknown(reference, block));
      this.verdicts.set(expression, verdict);
    }
    return verdict;
  }

  private leadsToUnknown(reference: string, block: Block): boolean {
    if (reference.startsWith('each.value')) return this.mayBeUnknown(block.forEach, block);
    const [, variable] = /^var\.([^.[]+)/.exec(reference) ?? [];
    if (variable === undefined) return !ALWAYS_KNOWN.test(reference);
    // The root module's variables are known, and so are the defaults of any other's.
    const { call } = block;
    const argument = valueAt(call?.expressions, [variable]);
    return call !== undefined && argument !== undefined && this.mayBeUnknown(argument, call);
  }
}

/** The resources that are judged, by their address without any index. */
export function readConfiguration(configuration: unknown): Map<string, ConfiguredResource> {
  const resources = new Map<string, ConfiguredResource>();
  const verdicts = new Map<Values, boolean>();

  function visit(module: Values, prefix: string, depth: number, call?: Block): void {
    assertModuleDepth(depth);
    for (const { address, type, expressions, for_each_expression: forEach } of recordsOf(module.resources)) {
      const kind = KINDS.get(type);
      if (!kind || typeof address !== 'string') continue;
      const block = { expressions: fromTerraform(attributesOf(kind), recordOf(expressions)), forEach, call };
      resources.set(prefix + address, new ConfiguredResource(block, verdicts));
    }
    for (const [name, child] of Object.entries(recordOf(module.module_calls))) {
      const { module: body, expressions, for_each_expression: forEach } = recordOf(child);
      visit(recordOf(body), `${prefix}module.${name}.`, depth + 1, {
        expressions: recordOf(expressions),
        forEach,
        call,
      });
    }
  }

  visit(recordOf(recordOf(configuration).root_module), '', 0);
  return resources;
}
