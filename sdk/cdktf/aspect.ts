/** hostward's rules as an Aspect, over the official providers' resources and our own. */
import {
  Annotations,
  DefaultTokenResolver,
  StringConcat,
  TerraformResource,
  TerraformStack,
  Tokenization,
  type IAspect,
} from 'cdktf';
import type { IConstruct } from 'constructs';
import { stringsOf, valueAt } from '../../provider/check/json';
import { judgeStack } from '../../provider/check/judge';
import { attributesOf, KINDS } from '../../provider/check/kinds';
import { addTo } from '../../provider/check/links';
import { enforcesUnless, withProviderDefaults } from '../../provider/check/readers/program';
import type { StackResource } from '../../provider/check/stack';
import { fails, readWaivers, type CheckOptions, type WaiverIndex } from '../../provider/check/options';
import { formatFinding, type Finding } from '../../provider/policy/finding';
import { fromTerraform, terraformName } from '../../provider/policy/schema/terraform-form';
import { knownAttributes } from './known-attributes';

const PLAIN_REFERENCE = /^\$\{([\w-]+\.[\w-]+)\.\w+\}$/;

const addressOf = (element: TerraformResource): string =>
  `${element.terraformResourceType}.${element.friendlyUniqueId}`;

function sourcesOf(element: TerraformResource, attribute: string): string[] {
  const path = [
    'resource',
    element.terraformResourceType,
    element.friendlyUniqueId,
    terraformName(attribute),
  ];
  const expression: unknown = Tokenization.resolve(valueAt(element.toTerraform(), path), {
    scope: element.cdktfStack,
    resolver: new DefaultTokenResolver(new StringConcat()),
  });
  return PLAIN_REFERENCE.exec(String(expression))?.slice(1) ?? [];
}

function readElement(element: TerraformResource): StackResource | undefined {
  const kind = KINDS.get(element.terraformResourceType);
  if (!kind) return undefined;
  const attributes = knownAttributes(element);
  if (attributes.count === 0) return undefined;
  const ignored = valueAt(attributes, ['lifecycle', 'ignore_changes']);
  return {
    address: addressOf(element),
    alias: element.node.path,
    kind,
    values: withProviderDefaults(kind, fromTerraform(attributesOf(kind), attributes)),
    isSensitive: () => false,
    enforces: enforcesUnless(ignored === 'all' ? ['*'] : stringsOf(ignored)),
    sourcesOf: (attribute) => sourcesOf(element, attribute),
  };
}

/** Judges each VM of the stack that it is added to. Errors stop the synth, and the rest become annotations. */
export class MaintenanceAspect implements IAspect {
  private readonly waivers: WaiverIndex;
  private readonly strict: boolean;
  private readonly findings = new WeakMap<TerraformStack, Map<string | undefined, Finding[]>>();

  constructor({ waivers, strict = false }: CheckOptions = {}) {
    this.waivers = readWaivers(waivers);
    this.strict = strict;
  }

  visit(node: IConstruct): void {
    if (!TerraformResource.isTerraformResource(node) || !KINDS.has(node.terraformResourceType)) return;
    for (const finding of this.findingsIn(node.cdktfStack).get(addressOf(node)) ?? []) {
      if (fails(finding, this.strict)) Annotations.of(node).addError(formatFinding(finding));
      else Annotations.of(node).addWarning(formatFinding(finding));
    }
  }

  /** By address. The stack is judged whole, since its resources bear on each other. */
  private findingsIn(stack: TerraformStack): Map<string | undefined, Finding[]> {
    let byAddress = this.findings.get(stack);
    if (byAddress) return byAddress;
    const resources = stack.node
      .findAll()
      .flatMap((node) => (TerraformResource.isTerraformResource(node) ? (readElement(node) ?? []) : []));
    const { findings, notJudged } = judgeStack({ spelling: 'camel', resources }, this.waivers);
    this.findings.set(stack, (byAddress = new Map<string | undefined, Finding[]>()));
    for (const finding of [...findings, ...notJudged]) addTo(byAddress, finding.address, finding);
    return byAddress;
  }
}
