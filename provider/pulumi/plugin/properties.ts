/** Pulumi's property maps on the wire: JSON in which a secret is a marked object. */
import { isRecord, mapValues, type Values } from '../../policy/records';
import type { Properties } from '../secrecy';
import { fromPulumi, isMarkedSecret, toPulumi } from '../values';
import type { Struct, Value } from './messages';

function decodeValue(value: Value, onSecret: () => void): unknown {
  const decode = (member: Value): unknown => decodeValue(member, onSecret);
  if (value.listValue) return value.listValue.values.map(decode);
  if (value.structValue) {
    const members = mapValues(value.structValue.fields, decode);
    if (!isMarkedSecret(members)) return members;
    onSecret();
    return members.value;
  }
  // A decoded message has the one member that was sent, and inherits zeros for the rest.
  return Object.hasOwn(value, 'nullValue') ? undefined : Object.values(value)[0];
}

export function decodeProperties(struct?: Struct | null): Properties {
  const secrets = new Set<string>();
  const values = mapValues(struct?.fields ?? {}, (value, name) =>
    decodeValue(value, () => secrets.add(name)),
  );
  return { values: fromPulumi(values), secrets };
}

function encodeValue(value: unknown): Value {
  if (Array.isArray(value)) return { listValue: { values: value.map(encodeValue) } };
  if (isRecord(value)) return { structValue: { fields: mapValues(value, encodeValue) } };
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'number') return { numberValue: value };
  return typeof value === 'boolean' ? { boolValue: value } : { nullValue: 0 };
}

export function encodeProperties(values: Values, isSecret: (name: string) => boolean): Struct {
  return { fields: mapValues(toPulumi(values, isSecret), encodeValue) };
}
