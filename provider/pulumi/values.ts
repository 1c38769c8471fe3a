/** Pulumi's form of a value: JSON, in which an unknown of any type is one agreed string. */
import { isRecord, mapValues, type Values } from '../policy/records';
import { UNKNOWN } from '../policy/unknown';

const UNKNOWN_TEXT = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';

function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  return isRecord(value) ? mapValues(value, (member) => mapLeaves(member, map)) : map(value);
}

export const fromPulumi = (values: Values): Values =>
  mapLeaves(values, (leaf) => (leaf === UNKNOWN_TEXT ? UNKNOWN : (leaf ?? undefined))) as Values;

export const toPulumi = (values: Values): Values =>
  mapLeaves(values, (leaf) => (leaf === UNKNOWN ? UNKNOWN_TEXT : leaf)) as Values;
