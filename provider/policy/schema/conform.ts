import { InvalidValue } from '../errors';
import { isRecord, mapValues } from '../records';
import { quote } from '../text';
import { UNKNOWN } from '../unknown';
import type { ScalarShape, Shape } from './shape';

const EXPECTED: Record<Shape['kind'], string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  duration: 'a duration',
  list: 'a list',
  map: 'a map',
  object: 'an object',
};

// Engines and config files hand numbers and booleans over as text, and the other way round.
function scalar(kind: ScalarShape['kind'], value: unknown): unknown {
  if (typeof value === 'number' && kind === 'string') return String(value);
  if (typeof value === 'string' && kind === 'number')
    return /^-?\d+(\.\d+)?$/.test(value) ? +value : undefined;
  if (typeof value === 'string' && kind === 'boolean')
    return /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined;
  const accepted = kind === 'duration' ? ['string', 'number'] : [kind];
  return accepted.includes(typeof value) ? value : undefined;
}

function conformed(shape: Shape, value: unknown, path: string): unknown {
  const member = (of: Shape, item: unknown, key: string | number): unknown =>
    item === undefined ? undefined : conform(of, item, path === '' ? String(key) : `${path}.${key}`);

  switch (shape.kind) {
    case 'list':
      if (!Array.isArray(value)) return undefined;
      return value
        .map((item, index) => member(shape.element, item, index))
        .filter((item) => item !== undefined);
    case 'map':
      return isRecord(value) ? mapValues(value, (item, key) => member(shape.element, item, key)) : undefined;
    case 'object':
      if (!isRecord(value)) return undefined;
      return mapValues(shape.attributes, (attribute, key) => member(attribute.shape, value[key], key));
    default:
      return scalar(shape.kind, value);
  }
}

/**
 * `value` as its shape describes it. Null becomes absent, unknowns stay, and members that the shape
 * does not name are dropped, so that another provider's whole resource can be given.
 */
export function conform(shape: Shape, value: unknown, path = ''): unknown {
  if (value === null || value === undefined) return undefined;
  if (value === UNKNOWN) return UNKNOWN;
  const result = conformed(shape, value, path);
  if (result !== undefined) return result;
  const expected = EXPECTED[shape.kind];
  const subject = path === '' ? quote(value) : `Its ${path}, ${quote(value)},`;
  throw new InvalidValue(`${subject} is not ${expected}.`, `Give ${expected}.`);
}
