import { readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { CloudError } from './errors';
import { isLoopback } from './transport';

/** Where a request goes, and what proves who sends it. */
export interface Access {
  baseUrl: string;
  headers: Record<string, string>;
}

/** Gives the access for a request's path. It is asked for each attempt, so that tokens can renew. */
export type Authorize = (path: string) => Access | Promise<Access>;

export type Environment = Readonly<Record<string, string | undefined>>;

/** The first of these variables that is set to more than white space. */
export function firstSet(env: Environment, ...names: string[]): { name: string; value: string } | undefined {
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

/** A key that a variable holds as JSON or names as a file. No part of it, nor of the variable, reaches a message. */
export function readKey<T>(variable: { name: string; value: string }, shape: z.ZodMiniType<T>): T {
  try {
    const { value } = variable;
    return shape.parse(
      JSON.parse(value.startsWith('{') ? value : new TextDecoder().decode(readFileSync(value))),
    );
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === undefined ? 'is not a JSON key' : `cannot be read (${code})`;
    throw new CloudError(
      'bad-credentials',
      `The key in ${variable.name} ${cause}. Set it to the path of a service account's JSON key, or to the JSON itself.`,
    );
  }
}
