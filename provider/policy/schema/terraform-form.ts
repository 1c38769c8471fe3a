/** Terraform's form of a value: snake-case names, blocks as lists, null for what is absent. */
import { isRecord, mapValues, type Values } from '../records';
import { snakeCase } from '../text';
import type { Attribute, Attributes, Shape } from './shape';

// A large plan asks for the same few dozen names a million times.
const snakeNames = new Map<string, string>();

export function terraformName(name: string, attribute?: Attribute): string {
  let snake = attribute?.terraformName ?? snakeNames.get(name);
  if (snake === undefined) snakeNames.set(name, (snake = snakeCase(name)));
  return snake;
}

function mapElements(value: unknown, map: (element: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(map);
  return isRecord(value) ? mapValues(value, map) : value;
}

function valueFromTerraform(shape: Shape, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if ('element' in shape) return mapElements(value, (item) => valueFromTerraform(shape.element, item));
  if (shape.kind !== 'object') return value;
  const object: unknown = shape.block && Array.isArray(value) && value.length < 2 ? value[0] : value;
  return isRecord(object) ? fromTerraform(shape.attributes, object) : (object ?? undefined);
}

/** Unknowns, and values of the wrong type, pass through as they are. */
export function fromTerraform(attributes: Attributes, values: Values): Values {
  return mapValues(attributes, (attribute, name) =>
    valueFromTerraform(attribute.shape, values[terraformName(name, attribute)]),
  );
}

function valueToTerraform(shape: Shape, value: unknown): unknown {
  if (value === undefined) return null;
  if ('element' in shape) return mapElements(value, (item) => valueToTerraform(shape.element, item));
  if (shape.kind === 'duration' && typeof value === 'number') return String(value);
  if (shape.kind !== 'object' || !isRecord(value)) return value;
  const object = toTerraform(shape.attributes, value);
  return shape.block ? [object] : object;
}

export function toTerraform(attributes: Attributes, values: Values): Values {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, attribute]) => [
      terraformName(name, attribute),
      valueToTerraform(attribute.shape, values[name]),
    ]),
  );
}
