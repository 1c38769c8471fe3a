/** A construct's arguments, which are those of the Pulumi class, as its generated binding takes them. */
import { TerraformElement, Token, Tokenization } from 'cdktf';
import { isRecord, mapValues, type Values } from '../../provider/policy/records';
import type { Attributes, Shape } from '../../provider/policy/schema/shape';
import { terraformName } from '../../provider/policy/schema/terraform-form';

const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function bindingValue(shape: Shape, value: unknown): unknown {
  if (TerraformElement.isTerraformElement(value)) return Token.asAny(value.fqn);
  if (Tokenization.isResolvable(value)) return value;
  if (shape.kind === 'duration' && typeof value === 'number') return Tokenization.stringifyNumber(value);
  if ('element' in shape && Array.isArray(value))
    return value.map((item) => bindingValue(shape.element, item));
  if (!isRecord(value)) return value;
  if ('element' in shape) return mapValues(value, (item) => bindingValue(shape.element, item));
  if (shape.kind !== 'object') return value;
  const members = bindingValues(shape.attributes, value);
  return shape.block ? [members] : members;
}

/** What `attributes` does not name, such as `dependsOn`, passes through. */
export function bindingValues(attributes: Attributes, values: object): Values {
  return Object.fromEntries(
    Object.entries(values as Values).map(([name, value]) => {
      const attribute = attributes[name];
      if (!attribute) return [name, value];
      return [camelCase(terraformName(name, attribute)), bindingValue(attribute.shape, value)];
    }),
  );
}
