import * as z from 'zod/mini';
import { isRecord, mapValues } from '../../policy/records';
import { quote } from '../../policy/text';
import { ApiError } from './errors';

export const MEBIBYTE = 2 ** 20;
const DEEPEST_NESTING = 32;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === DEEPEST_NESTING || Object.values(value).some((member) => isTooDeep(member, depth + 1));
}

export const tooLarge = (limitBytes: number): ApiError =>
  new ApiError('too-large', `The request is larger than ${limitBytes / MEBIBYTE} MiB.`);

/** A request's JSON. Google's Node client sends two quote marks for a request that has none. */
export function parseBody(text: string | undefined, limitBytes: number): unknown {
  if (!text || text === '""') return {};
  if (Buffer.byteLength(text) > limitBytes) throw tooLarge(limitBytes);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new ApiError('invalid', 'The request is not valid JSON.');
  }
  if (isTooDeep(body, 0))
    throw new ApiError('invalid', `The request nests deeper than ${DEEPEST_NESTING} levels.`);
  return body;
}

/** `value` if it has this shape, else a refusal that names the field. */
export function expectShape<T>(shape: z.ZodMiniType<T>, value: unknown): T {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = issue?.path ?? [];
  if (issue?.code === 'unrecognized_keys') {
    throw new ApiError('invalid', `Unknown field ${quote([...path, issue.keys[0]].join('.'))}.`);
  }
  if (issue?.code === 'custom') {
    throw new ApiError('invalid', `Invalid value for field ${quote(path.join('.'))}: ${issue.message}`);
  }
  const given = path.reduce<unknown>(
    (parent, key) => (Object(parent) as Record<PropertyKey, unknown>)[key],
    value,
  );
  const field = path.length === 0 ? 'the request' : `field ${quote(path.join('.'))}`;
  if (given === undefined) throw new ApiError('invalid', `Required ${field} is not specified.`);
  const rule =
    issue?.code === 'invalid_format' && issue.format === 'regex'
      ? ` It must match ${String(issue.pattern)}.`
      : '';
  throw new ApiError('invalid', `Invalid value for ${field}: ${quote(given)}.${rule}`);
}

/** Both clouds read null as absent, in objects and in lists. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(withoutNulls);
  if (!isRecord(value)) return value;
  return mapValues(value, (member) => (member === null ? undefined : withoutNulls(member)));
}

export const matching = (pattern: RegExp): z.ZodMiniString<string> => z.string().check(z.regex(pattern));

/** A 64-bit integer, which JSON may hold as a number and the clouds serve as text. */
export const INT64 = z.pipe(z.union([z.int().check(z.gte(0)), matching(/^\d{1,18}$/)]), z.transform(String));

/** Members that the simulator keeps without looking inside. */
export const opaque = <Name extends string>(
  ...names: Name[]
): Record<Name, z.ZodMiniOptional<z.ZodMiniUnknown>> =>
  Object.fromEntries(names.map((name) => [name, z.optional(z.unknown())])) as ReturnType<typeof opaque<Name>>;

const UUID = /^(?![-0]*$)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function expectUuid(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string' && UUID.test(value)) return value.toLowerCase();
  throw new ApiError(
    'invalid',
    `Invalid value for ${name}: ${quote(value)}. It must be a UUID other than zero.`,
  );
}
