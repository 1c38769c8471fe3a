/**
 * A dynamic provider's preview knows only what `check` returns, and its `check` sees only the last inputs.
 * So the checked inputs are the whole planned state, and the next check takes them for the prior one.
 */
import { createHash } from 'node:crypto';
import { mapValues, type Values } from '../policy/records';
import type { Attributes } from '../policy/schema/shape';
import { containsUnknown } from '../policy/unknown';

// Sorted, because the engine hands a map back in another order.
const digestOf = (map: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(Object.entries(map as Values).sort()))
    .digest('hex')
    .slice(0, 12);

const digestName = (name: string): string => `${name}Digest`;

/** State as inputs. The engine keeps the id, and a digest stands for what would flood `--diff`. */
export function asInputs(attributes: Attributes, state: Values): Values {
  const entries = Object.entries(state).flatMap(([name, value]) => {
    if (name === 'id' || !(name in attributes)) return [];
    if (!attributes[name]?.bulky) return [[name, value] as const];
    return containsUnknown(value) ? [] : [[digestName(name), digestOf(value)] as const];
  });
  return Object.fromEntries(entries);
}

/** Outside a preview the engine takes no unknown. */
export const onlyKnown = (values: Values): Values =>
  mapValues(values, (value) => (containsUnknown(value) ? undefined : value));

/** Whether a bulky attribute was planned to differ from `outputs`. */
export function bulkDiffers(attributes: Attributes, outputs: Values, inputs: Values): boolean {
  return Object.keys(attributes).some((name) => {
    const planned = inputs[digestName(name)];
    return planned !== undefined && planned !== digestOf(outputs[name]);
  });
}
