/**
 * A resource's state in Terraform's form, kept to the engine's rules: a planned input is exactly the
 * configured or the prior one, and an applied value is exactly the planned one wherever that was known.
 */
import { isDeepStrictEqual } from 'node:util';
import { inputAttributes } from '../policy/inputs';
import { isRecord, mapValues, type Values } from '../policy/records';
import type { Attributes, Shape } from '../policy/schema/shape';
import { fromTerraform, terraformName, toTerraform } from '../policy/schema/terraform-form';
import { containsUnknown, UNKNOWN } from '../policy/unknown';

/**
 * `state` in Terraform's form. That form tells apart what ours does not, such as an empty block from
 * none, so an attribute that is as it was in `earlier` keeps its very value.
 */
export function stateAfter(attributes: Attributes, state: Values, earlier: Values | null): Values {
  const values = toTerraform(attributes, state);
  if (!earlier) return values;
  const unchanged = toTerraform(attributes, fromTerraform(attributes, earlier));
  return mapValues(values, (value, name) =>
    isDeepStrictEqual(value, unchanged[name]) ? earlier[name] : value,
  );
}

export function plannedState(
  attributes: Attributes,
  state: Values,
  config: Values,
  prior: Values | null,
): Values {
  const planned = stateAfter(attributes, state, prior);
  for (const [key, attribute] of Object.entries(inputAttributes(attributes))) {
    const name = terraformName(key, attribute);
    const keepsPrior = planned[name] === prior?.[name] && planned[name] !== null && config[name] !== null;
    if (!keepsPrior) planned[name] = config[name];
  }
  return planned;
}

/**
 * The inputs that a plan must leave open: objects, which may be another provider's whole resource, and
 * which change. Providers on Terraform's older SDK, such as Google's and Yandex's, respell a resource as
 * they apply it (null becomes "", a name becomes a URL). The engine forgives them that, but would fail our
 * apply for having planned the earlier spelling.
 */
export function openInputs(attributes: Attributes, planned: Values, prior: Values | null): Values {
  const names = Object.entries(inputAttributes(attributes))
    .filter(([, { shape }]) => shape.kind === 'object')
    .map(([key, attribute]) => terraformName(key, attribute))
    .filter((name) => planned[name] !== null && planned[name] !== prior?.[name]);
  return Object.fromEntries(names.map((name) => [name, UNKNOWN]));
}

/** `planned`, with each unknown taken from `actual`. Whatever else differs, the next refresh shows. */
export function settled(planned: unknown, actual: unknown): unknown {
  if (planned === UNKNOWN) return actual ?? null;
  if (!containsUnknown(planned)) return planned;
  const settle = (member: unknown, key: string | number): unknown =>
    settled(member, (actual as Values | null | undefined)?.[key]);
  return Array.isArray(planned) ? planned.map(settle) : mapValues(planned as Values, settle);
}

function upgradedValue(shape: Shape, value: unknown): unknown {
  if (shape.kind === 'object' && isRecord(value)) return upgraded(shape.attributes, value);
  const upgrade = (item: unknown): unknown => upgradedValue('element' in shape ? shape.element : shape, item);
  if (Array.isArray(value)) return value.map(upgrade);
  return isRecord(value) ? mapValues(value, upgrade) : (value ?? null);
}

/** State that an earlier release stored, with attributes added since as null and without those dropped. */
export function upgraded(attributes: Attributes, stored: Values): Values {
  return Object.fromEntries(
    Object.entries(attributes).map(([key, attribute]) => {
      const name = terraformName(key, attribute);
      return [name, upgradedValue(attribute.shape, stored[name])];
    }),
  );
}
