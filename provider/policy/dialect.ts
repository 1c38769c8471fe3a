import { formatDuration } from './duration';
import { snakeCase } from './text';

/** How the user's tool spells attributes and values, so that a fix can be pasted as it stands. */
export interface Dialect {
  name(attribute: string): string;
  /** A number is a duration in seconds. */
  value(attribute: string, value: string | number | boolean): string;
}

const literal: Dialect['value'] = (_attribute, value) =>
  JSON.stringify(typeof value === 'number' ? formatDuration(value) : value);

/** Our own resources in Pulumi and CDKTF, and the library. */
export const CAMEL_CASE: Dialect = { name: (attribute) => attribute, value: literal };

/** Our own resources in Terraform. */
export const SNAKE_CASE: Dialect = { name: snakeCase, value: literal };
