/** The one description of a value, from which every engine's schema, type and reference page follows. */

export type Shape = ScalarShape | CollectionShape | ObjectShape;

export interface ScalarShape {
  /** A duration is text with a unit, or a number of seconds. */
  readonly kind: 'string' | 'number' | 'boolean' | 'duration';
  /** The canonical spellings, for types and docs. */
  readonly values?: readonly string[];
}

export interface CollectionShape {
  readonly kind: 'list' | 'map';
  readonly element: Shape;
}

export interface ObjectShape {
  readonly kind: 'object';
  /** The type's name within its cloud. */
  readonly name: string;
  readonly attributes: Attributes;
  /** Terraform holds a block as a list of at most one object. */
  readonly block?: boolean;
}

export interface Attribute {
  readonly shape: Shape;
  readonly presence: 'required' | 'optional' | 'computed';
  /** What it is, with its unit, range and default. */
  readonly description: string;
  /** Terraform's name, where that is not the snake case of ours. */
  readonly terraformName?: string;
  /** A change of meaning replaces the resource. */
  readonly replaces?: boolean;
  /** What leaving it out comes to, where that is one value. */
  readonly default?: unknown;
  /** An output that does not always have a value. */
  readonly mayBeAbsent?: boolean;
  /** Grows with a fleet, so an engine that prints values whole should not preview it. */
  readonly bulky?: boolean;
  /** What a value means, whatever its spelling. Throws `InvalidValue` if it means nothing. */
  readonly meaning?: (value: unknown) => unknown;
}

export type Attributes = Readonly<Record<string, Attribute>>;

interface ScalarValues {
  string: string;
  number: number;
  boolean: boolean;
  duration: string | number;
}

export type ValueOf<S extends Shape> = S extends ObjectShape
  ? ValuesOf<S['attributes']>
  : S extends CollectionShape
    ? S['kind'] extends 'list'
      ? ValueOf<S['element']>[]
      : Record<string, ValueOf<S['element']>>
    : ScalarValues[S['kind'] & keyof ScalarValues];

export type ValuesOf<A extends Attributes> = {
  -readonly [Key in keyof A as A[Key]['presence'] extends 'required' ? Key : never]: ValueOf<A[Key]['shape']>;
} & {
  -readonly [Key in keyof A as A[Key]['presence'] extends 'required' ? never : Key]?: ValueOf<
    A[Key]['shape']
  >;
};

export const STRING = { kind: 'string' } as const;
export const NUMBER = { kind: 'number' } as const;
export const BOOLEAN = { kind: 'boolean' } as const;
export const DURATION = { kind: 'duration' } as const;

export const oneOf = (values: readonly string[]): typeof STRING & ScalarShape => ({ ...STRING, values });

export const listOf = <S extends Shape>(element: S): { kind: 'list'; element: S } => ({
  kind: 'list',
  element,
});

export const mapOf = <S extends Shape>(element: S): { kind: 'map'; element: S } => ({ kind: 'map', element });

export type ObjectOf<A extends Attributes> = Omit<ObjectShape, 'attributes'> & { attributes: A };

export function objectOf<A extends Attributes>(name: string, attributes: A): ObjectOf<A> {
  return { kind: 'object', name, attributes };
}

export function blockOf<A extends Attributes>(name: string, attributes: A): ObjectOf<A> {
  return { ...objectOf(name, attributes), block: true };
}

type Options = Omit<Attribute, 'shape' | 'presence' | 'description'>;
export type AttributeOf<S extends Shape, P> = Options & { shape: S; presence: P; description: string };
type Declare<P> = <S extends Shape>(shape: S, description: string, options?: Options) => AttributeOf<S, P>;

function declare<P extends Attribute['presence']>(presence: P): Declare<P> {
  return (shape, description, options) => ({ shape, presence, description, ...options });
}

export const required: Declare<'required'> = declare('required');
export const optional: Declare<'optional'> = declare('optional');
export const computed: Declare<'computed'> = declare('computed');
