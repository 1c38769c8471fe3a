/** Tells which tool printed a file. No error quotes the file, which may hold secrets. */
import { HostwardError } from '../../policy/errors';
import { isRecord, type Values } from '../../policy/records';
import type { Stack } from '../stack';
import { readExport, readPreview } from './pulumi-json';
import { readPlan, readState } from './terraform-json';

const SHOW_PLAN = 'terraform show -json plan.tfplan > plan.json';
const MAKE_PLAN = `terraform plan -out plan.tfplan && ${SHOW_PLAN}`;
const MAKE_PREVIEW = 'pulumi preview --json --show-sames > preview.json';
const MAKE_ANY = [
  MAKE_PLAN,
  'terraform show -json > state.json',
  MAKE_PREVIEW,
  'pulumi stack export > stack.json',
];

const wrongFile = (problem: string, commands: string[]): HostwardError =>
  new HostwardError(
    `${problem} Make the right file with${commands.length > 1 ? ' one of' : ''}:\n  ${commands.join('\n  ')}`,
  );

/** Files that people give by mistake, told by how they begin. */
const MISTAKES: [RegExp, string, string[]][] = [
  [/^\s*$/, 'It is empty: the command that wrote it probably failed.', MAKE_ANY],
  [/^PK/, 'It is a binary plan.', [SHOW_PLAN]],
  [/^\s*\{[^\n]*"@(level|message)"/, 'It is the log of `terraform plan -json`, not the plan.', [MAKE_PLAN]],
  [
    /^\s*\{\s*"sequence"/,
    "It is a stream of Pulumi's events: unset PULUMI_ENABLE_STREAMING_JSON_PREVIEW.",
    [MAKE_PREVIEW],
  ],
  [
    /^\s*\{\s*"version":\s*\d+,\s*"terraform_version"/,
    "It is Terraform's own state file.",
    ['terraform show -json > state.json'],
  ],
];

function refusal(text: string, otherwise: string): HostwardError {
  const beginning = text.slice(0, 1000);
  const [, problem = otherwise, commands = MAKE_ANY] =
    MISTAKES.find(([pattern]) => pattern.test(beginning)) ?? [];
  return wrongFile(problem, commands);
}

function readDocument(json: Values): Stack | undefined {
  if (Array.isArray(json.resource_changes)) return readPlan(json);
  if (Array.isArray(json.steps) && json.steps.every((step) => isRecord(step) && 'op' in step))
    return readPreview(json);
  if (isRecord(json.deployment) && 'version' in json) return readExport(json.deployment);
  if (typeof json.format_version !== 'string') return undefined;
  // A plan of nothing has no `resource_changes`, and a state of nothing has no `values`.
  if (isRecord(json.planned_values))
    return { ...readPlan(json), resources: readState(json.planned_values).resources };
  const isState = isRecord(json.values) || Object.keys(json).every((key) => key.endsWith('_version'));
  return isState ? readState(json.values) : undefined;
}

/** Throws `HostwardError`, with the command that makes the right file. */
export function readStack(text: string): Stack {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    const problem = text.trimStart().startsWith('{')
      ? 'It is not whole JSON: it was cut off, or other output is mixed into it.'
      : 'It is not JSON.';
    throw refusal(text, problem);
  }
  const stack = isRecord(json) ? readDocument(json) : undefined;
  if (!stack) throw refusal(text, 'It is JSON, but not a plan, a state, a preview or a stack export.');
  return stack;
}
