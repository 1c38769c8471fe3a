/**
 * Values that are not known until apply.
 *
 * Rules and outcomes are written for plain values. They run on a `decisive` view, where reading an
 * unknown abandons the computation, so each one runs as soon as the fields that it reads are known.
 */

import { mapValues } from './records';

export const UNKNOWN: unique symbol = Symbol.for('hostward.unknown');
export type Unknown = typeof UNKNOWN;

/** `T`, in which any part may be unknown. */
export type Tentative<T> = Unknown | (T extends object ? TentativeMembers<T> : T);
export type TentativeMembers<T> = { [Key in keyof T]: Tentative<T[Key]> };

// One instance: collecting a stack for every unknown would cost more than the rules do.
const UNDECIDED = new Error('A value that is not known until apply was read outside attempt().');

export function containsUnknown(value: unknown): boolean {
  if (value === UNKNOWN) return true;
  return typeof value === 'object' && value !== null && Object.values(value).some(containsUnknown);
}

const stopAtUnknown: ProxyHandler<object> = {
  get: (target, key) => decisive<unknown>(Reflect.get(target, key)),
};

/** A view of `value` as its plain type, for use inside `attempt`. */
export function decisive<T>(value: Tentative<T> | T): T {
  if (value === UNKNOWN) throw UNDECIDED;
  return (containsUnknown(value) ? new Proxy(value as object, stopAtUnknown) : value) as T;
}

/** The result of `compute`, or unknown if it read an unknown. */
export function attempt<T>(compute: () => T): T | Unknown {
  try {
    return compute();
  } catch (error) {
    if (error === UNDECIDED) return UNKNOWN;
    throw error;
  }
}

/** The first answer that any question gives. An undecided question matters only if no other answers. */
export function firstAnswer<T>(...questions: (() => T | undefined)[]): T | undefined {
  let undecided = false;
  for (const question of questions) {
    const answer = attempt(question);
    if (answer === UNKNOWN) undecided = true;
    else if (answer !== undefined) return answer;
  }
  if (undecided) throw UNDECIDED;
  return undefined;
}

export type Readers<Source, Result> = {
  [Key in keyof Result]-?: (source: Source) => Result[Key] | undefined;
};

/** Reads each member on its own, so that one unknown leaves the others known. Absent members are left out. */
export function readEach<Source, Result>(
  source: TentativeMembers<Source> | Source,
  readers: Readers<Source, Result>,
): Partial<TentativeMembers<Result>> {
  const view = decisive(source as Source);
  const members = mapValues<(source: Source) => unknown, unknown>(readers, (read) =>
    attempt(() => read(view)),
  );
  return members as Partial<TentativeMembers<Result>>;
}
