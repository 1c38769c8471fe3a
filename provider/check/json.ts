/** Ways into JSON whose form nothing guarantees. */
import { isRecord, type Values } from '../policy/records';

export type Path = readonly string[];

/** Deeper than any attribute that is read. */
export const DEEPEST_ATTRIBUTE = 8;

const isContainer = (value: unknown): value is Values => typeof value === 'object' && value !== null;

export const recordOf = (value: unknown): Values => (isRecord(value) ? value : {});

export const recordsOf = (value: unknown): Values[] => (Array.isArray(value) ? value.filter(isRecord) : []);

export const stringsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) value = isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** Sets a member of a container that `root` already holds. */
export function setAt(root: Values, path: Path, value: unknown): void {
  const parent = valueAt(root, path.slice(0, -1));
  const key = path.at(-1);
  if (!isContainer(parent) || key === undefined) return;
  if (Array.isArray(parent) ? Number(key) <= parent.length : key !== '__proto__') parent[key] = value;
}

/** Where `value` holds `mark`. */
export function pathsTo(mark: unknown, value: unknown, path: string[] = [], found: Path[] = []): Path[] {
  if (value === mark) found.push([...path]);
  else if (isContainer(value) && path.length < DEEPEST_ATTRIBUTE) {
    for (const key of Object.keys(value)) {
      path.push(key);
      pathsTo(mark, value[key], path, found);
      path.pop();
    }
  }
  return found;
}
