import * as z from 'zod/mini';
import { isRecord } from '../../policy/records';
import { quote } from '../../policy/text';

const MOST_LABELS = 64;

interface LabelSyntax {
  key: RegExp;
  value: RegExp;
  /** What both may be made of, in words. */
  characters: string;
}

function faultOf(labels: unknown, syntax: LabelSyntax): string | undefined {
  if (!isRecord(labels)) return `${quote(labels)}.`;
  const entries = Object.entries(labels);
  if (entries.length > MOST_LABELS)
    return `There are ${entries.length}, and a VM takes at most ${MOST_LABELS}.`;
  const rule = `at most 63 characters: ${syntax.characters}.`;
  for (const [key, value] of entries) {
    if (!syntax.key.test(key)) return `The key ${quote(key)} must start with a letter, and have ${rule}`;
    if (typeof value !== 'string' || !syntax.value.test(value))
      return `The value ${quote(value)} of ${quote(key)} must be text of ${rule}`;
  }
  return undefined;
}

/** A VM's labels. The two clouds differ only in the characters that they take. */
export const labelsIn = (syntax: LabelSyntax): z.ZodMiniType<Record<string, string>> =>
  z.custom((labels) => faultOf(labels, syntax) === undefined, {
    error: ({ input }) => faultOf(input, syntax),
  });
