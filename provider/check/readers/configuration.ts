/**
 * A plan shows a computed attribute as unknown both when the program omits it and when the program's value
 * is not known until apply. Only the plan's `configuration` tells the two apart.
 */
import type { Values } from '../../policy/records';
import { fromTerraform } from '../../policy/schema/terraform-form';
import { recordOf, valueAt, type Path } from '../json';
import { attributesOf, KINDS, type Kind } from '../kinds';
import { readLateValues } from './late-values';
import { ConfiguredModule, isExpression, referencesOf } from './modules';

/** It is made from `timestamp()` as a rule, which is late without leaving a trace. */
const TIME_OF_APPLY = 'terminationTime';

/** Modules make their interfaces with a `dynamic` block, whose late values are networks and addresses, not this. */
const SELDOM_GIVEN = 'nicType';

export class ConfiguredResource {
  private readonly expressions: Values;

  constructor(
    kind: Kind,
    private readonly block: Values,
    private readonly module: ConfiguredModule,
  ) {
    this.expressions = fromTerraform(attributesOf(kind), recordOf(block.expressions));
  }

  /** Whether the program writes the attribute. It cannot see into a `dynamic` block, which plans leave out. */
  writes(path: Path): boolean {
    return this.expressionAt(path) !== undefined;
  }

  /** Whether an attribute or a block that the plan shows as unknown is in truth omitted, or null. */
  omits(path: Path, isBlock: boolean): boolean {
    const expression = this.expressionAt(path);
    const isShown = expression !== undefined || path.length === 1 || this.writes(path.slice(0, -1));
    if (expression === undefined && (isBlock || (!isShown && path.at(-1) === SELDOM_GIVEN)))
      return !this.module.hidesLateSetting();
    if (expression === undefined && isShown) return true;
    if (path.at(-1) === TIME_OF_APPLY) return false;
    if (isShown) return isExpression(expression) && !this.mayBeLate(expression);
    // With no block around it either, the attribute stands in a dynamic block.
    return !this.module.unshownMayBeLate() && !this.mayBeLate(this.block.for_each_expression);
  }

  /** The value of an attribute that the program writes out in full. */
  constantOf(attribute: string): unknown {
    return valueAt(this.block.expressions, [attribute, 'constant_value']);
  }

  /** The addresses that an attribute of one instance may take its value from. */
  sourcesOf(attribute: string, { module_address: module, index }: Values): string[] {
    const references = referencesOf(this.expressions[attribute], this.block);
    const sources = this.module.resolve(references, typeof module === 'string' ? `${module}.` : '');
    // What is indexed by `each` or `count` is taken to have the instance's own key.
    const keyed = references.includes(typeof index === 'number' ? 'count.index' : 'each.key');
    return keyed ? sources.flatMap((source) => [source, `${source}[${JSON.stringify(index)}]`]) : sources;
  }

  private expressionAt(path: Path): unknown {
    return path.reduce<unknown>(
      (node, key) => (isExpression(node) ? node : valueAt(node, [key])),
      this.expressions,
    );
  }

  private mayBeLate(expression: unknown): boolean {
    return referencesOf(expression, this.block).some((reference) => this.module.mayBeLate(reference));
  }
}

/** The resources that are judged, by their address without any index. */
export function readConfiguration(plan: Values): Map<string, ConfiguredResource> {
  const resources = new Map<string, ConfiguredResource>();
  const root = recordOf(recordOf(plan.configuration).root_module);
  const modules = [new ConfiguredModule(root, readLateValues(plan))];
  for (const module of modules) {
    for (const child of module.children.values()) modules.push(child);
    for (const block of module.resources) {
      const kind = KINDS.get(block.type);
      if (kind && typeof block.address === 'string')
        resources.set(module.prefix + block.address, new ConfiguredResource(kind, block, module));
    }
  }
  return resources;
}
