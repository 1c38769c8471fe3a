/** The policy SDK hands over a resource's properties behind a proxy, which throws on unknowns and opens secrets. */
import { Secret, UnknownValueError } from '@pulumi/policy';
import type { Values } from '../../provider/policy/records';
import { UNKNOWN } from '../../provider/policy/unknown';

export function plainCopy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const members = Object.keys(value).map((key): [string, unknown] => {
    try {
      return [key, plainCopy((value as Values)[key])];
    } catch (error) {
      if (error instanceof UnknownValueError) return [key, UNKNOWN];
      throw error;
    }
  });
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

/** Reads through property descriptors, which the proxy leaves as they are. */
export function holdsSecret(properties: object, keys: readonly string[] = Object.keys(properties)): boolean {
  return keys.some((key) => {
    const value: unknown = Object.getOwnPropertyDescriptor(properties, key)?.value;
    return value instanceof Secret || (typeof value === 'object' && value !== null && holdsSecret(value));
  });
}
