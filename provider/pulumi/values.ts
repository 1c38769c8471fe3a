/** Pulumi's form of a value: JSON, in which an unknown is an agreed string, and a secret a marked object. */
import { isRecord, mapValues, type Values } from '../policy/records';
import { KIND_KEY, UNKNOWN_TEXT } from '../policy/schema/pulumi-markers';
import { UNKNOWN } from '../policy/unknown';

/** The engine has one for each type: text, a boolean, a number, a list and an object. */
const UNKNOWN_TEXTS = new Set<unknown>([
  UNKNOWN_TEXT,
  '1c4a061d-8072-4f0a-a4cb-0ff528b18fe7',
  '3eeb2bf0-c639-47a8-9e75-3b44932eb421',
  '6a19a0b0-7e62-4c92-b797-7f8e31da9cc2',
  'dd056dcd-154b-4c76-9bd3-c8f88648b5ff',
]);
const SECRET_KIND = '1b47061264138c4ac30d75fd1eb44270';

export const isMarkedSecret = (object: Values): boolean => object[KIND_KEY] === SECRET_KIND;

function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  return isRecord(value) ? mapValues(value, (member) => mapLeaves(member, map)) : map(value);
}

export const fromPulumi = (values: Values): Values =>
  mapLeaves(values, (leaf) => (UNKNOWN_TEXTS.has(leaf) ? UNKNOWN : (leaf ?? undefined))) as Values;

export function toPulumi(values: Values, isSecret: (name: string) => boolean): Values {
  const plain = mapLeaves(values, (leaf) => (leaf === UNKNOWN ? UNKNOWN_TEXT : leaf)) as Values;
  return mapValues(plain, (value, name) => (isSecret(name) ? { [KIND_KEY]: SECRET_KIND, value } : value));
}
