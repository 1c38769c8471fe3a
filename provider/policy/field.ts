import { InvalidValue } from './errors';
import { mapValues, type Values } from './records';
import { oneOf, optional, type Attribute } from './schema/shape';
import { either, quote } from './text';
import { UNKNOWN, type TentativeMembers } from './unknown';

/** A setting that users write in many spellings and the rules see in one. */
export interface Field<T> extends Attribute {
  readonly meaning: (value: unknown) => T;
  /** The canonical spelling. */
  spell(value: T): string | boolean;
}

export type Fields<T> = { readonly [Key in keyof T]-?: Field<Exclude<T[Key], undefined>> };

/** A field that takes one of a few words, in any case. */
export function choiceField<T extends string>(
  values: readonly T[],
  description: string,
  aliases: Record<string, T> = {},
): Field<T> {
  const words = new Map<string, T>([
    ...values.map((word) => [word.toLowerCase(), word] as const),
    ...Object.entries(aliases),
  ]);
  return {
    ...optional(oneOf(values), description),
    meaning(value) {
      const word = typeof value === 'string' ? words.get(value.trim().toLowerCase()) : undefined;
      if (word !== undefined) return word;
      throw new InvalidValue(
        `${quote(value)} is not a value of this field.`,
        `Set it to ${either(values.map(quote))}.`,
      );
    },
    spell: (word) => word,
  };
}

/** Whether a user's value is `word`, in any case. */
export const isWord = (value: unknown, word: string): boolean =>
  typeof value === 'string' && value.trim().toLowerCase() === word;

const untyped = <T>(fields: Fields<T>): Record<string, Field<unknown>> => fields;

/** The meaning of each field that `values` gives. Throws `InvalidValue`. */
export function readFields<T>(fields: Fields<T>, values: Values): Partial<TentativeMembers<T>> {
  return mapValues(untyped(fields), (field, name) => {
    const value = values[name];
    return value === undefined || value === UNKNOWN ? value : field.meaning(value);
  }) as Partial<TentativeMembers<T>>;
}

/** The canonical spelling of each field that `values` gives. */
export function spellFields<T>(fields: Fields<T>, values: Partial<TentativeMembers<T>> | Partial<T>): Values {
  return mapValues(untyped(fields), (field, name) => {
    const value = (values as Values)[name];
    return value === undefined || value === UNKNOWN ? value : field.spell(value);
  });
}
