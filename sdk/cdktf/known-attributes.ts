/** What is known of a resource before Terraform runs. */
import { Token, type TerraformDataSource, type TerraformResource } from 'cdktf';
import { isRecord, mapValues, type Values } from '../../provider/policy/records';
import { UNKNOWN } from '../../provider/policy/unknown';

type Synthesised = Partial<Record<'resource' | 'data', Record<string, Record<string, Values>>>>;

/** In Terraform's JSON, any string may hold an expression. */
const TEMPLATE = /[$%]\{/;

function known(value: unknown): unknown {
  if (Token.isUnresolved(value) || (typeof value === 'string' && TEMPLATE.test(value))) return UNKNOWN;
  if (Array.isArray(value)) return value.map(known);
  return isRecord(value) ? knownMembers(value) : value;
}

/** What a `dynamic` block makes is unknown, at any depth. */
function knownMembers(block: Values): Values {
  if (!isRecord(block.dynamic)) return mapValues(block, known);
  const { dynamic, ...members } = block;
  return { ...mapValues(members, known), ...mapValues(dynamic, () => UNKNOWN) };
}

/** Its attributes in Terraform's form, with overrides applied, and unknown wherever there is a token. */
export function knownAttributes(element: TerraformResource | TerraformDataSource): Values {
  const { resource, data } = element.toTerraform() as Synthesised;
  return knownMembers((resource ?? data)?.[element.terraformResourceType]?.[element.friendlyUniqueId] ?? {});
}
