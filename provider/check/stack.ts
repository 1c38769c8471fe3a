/** What every reader makes of a plan, a state or a program, and all that the judge sees of it. */
import type { Values } from '../policy/records';
import type { Kind } from './kinds';

export interface StackResource {
  /** As the user's tool prints it. */
  readonly address: string;
  /** A shorter or wider name by which a waiver can find it. */
  readonly alias: string;
  readonly kind: Kind;
  /** The kind's attributes in Pulumi's spelling: absent if omitted, `UNKNOWN` if not known until apply. */
  readonly values: Values;
  /** The values of the VM that it replaces, if a change of its scheduling may be the cause. */
  readonly replaced?: Values;
  /** Whether any value that a finding could quote is marked sensitive. */
  isSensitive(): boolean;
  /** Whether the program holds the attribute at this dotted path to its value, and undoes a change to it. */
  enforces(path: string): boolean;
  /** The addresses that an attribute's value may come from. */
  sourcesOf(attribute: string): string[];
}

/** Something that stands in the way of a full verdict. */
export interface Gap {
  message: string;
  fix: string;
}

export const FAILED_RUN: Gap = {
  message: 'The run that made this file failed part-way, so it may lack some resources.',
  fix: "Mend that run's errors first.",
};

export interface Stack {
  /** How the user's program writes attribute names. */
  readonly spelling: 'snake' | 'camel';
  readonly resources: readonly StackResource[];
  /** Why the resources may not be all that the stack has. */
  readonly gaps?: readonly Gap[];
}
