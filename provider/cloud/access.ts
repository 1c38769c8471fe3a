import { homedir } from 'node:os';
import path from 'node:path';
import type * as z from 'zod/mini';
import { HostwardError } from '../policy/errors';
import { readText } from '../read-text';
import { CloudError } from './errors';
import { isLoopback } from './transport';

const LARGEST_KEY_MIB = 1;

/** Where a request goes, and what proves who sends it. */
export interface Access {
  baseUrl: string;
  headers: Record<string, string>;
}

/** Gives the access for a request's path. It is asked for each attempt, so that tokens can renew. */
export type Authorize = (path: string) => Access | Promise<Access>;

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Variable {
  name: string;
  value: string;
}

/** The first of these variables that is set to more than white space. */
export function firstSet(env: Environment, ...names: string[]): Variable | undefined {
  return names.map((name) => ({ name, value: env[name]?.trim() ?? '' })).find(({ value }) => value !== '');
}

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

/** An endpoint that replaces the cloud's own, without its final slash. Tokens travel to it, so it must be safe. */
export function customEndpoint(env: Environment, variable: string): string | undefined {
  const value = firstSet(env, variable)?.value;
  if (value === undefined) return undefined;
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)))) {
    return url.origin + url.pathname.replace(/\/$/, '');
  }
  throw new CloudError('bad-credentials', `${variable} must be an https URL, or an http URL on loopback.`);
}

/** A token that a variable holds. */
export function readToken({ name, value }: Variable): string {
  if (/^[-\w.~+/=]+$/.test(value)) return value;
  throw new CloudError(
    'bad-credentials',
    `${name} is not a token. Set it to the token alone, with no quotes, spaces or line breaks.`,
  );
}

/** A key that a variable holds as JSON or names as a file. No part of it, nor of the variable, reaches a message. */
export async function readKey<T>({ name, value }: Variable, shape: z.ZodMiniType<T>): Promise<T> {
  const subject = `The key in ${name}`;
  try {
    const file = path.resolve(value.replace(/^~(?=\/)/, homedir()));
    return shape.parse(
      JSON.parse(value.startsWith('{') ? value : await readText(file, LARGEST_KEY_MIB, subject)),
    );
  } catch (error) {
    const cause = error instanceof HostwardError ? error.message : `${subject} is not a JSON key.`;
    throw new CloudError(
      'bad-credentials',
      `${cause} Set it to the path of a service account's JSON key, or to the JSON itself.`,
    );
  }
}
