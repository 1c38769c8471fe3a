/** Recommended settings as source text, to paste into an official VM resource. */
import { isRecord, type Values } from '../policy/records';
import { snakeCase } from '../policy/text';

export interface Snippets {
  terraform: string;
  /** For Pulumi and for CDKTF. */
  typescript: string;
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** As `terraform fmt` lays it out. Blocks come last in the settings. */
function hcl(values: Values): string[] {
  const entries = Object.entries(values).map(([name, value]) => [snakeCase(name), value] as const);
  const width = Math.max(...entries.map(([name, value]) => (isRecord(value) ? 0 : name.length)));
  return entries.flatMap(([name, value]) =>
    isRecord(value)
      ? [`${name} {`, ...indented(hcl(value)), '}']
      : [`${name.padEnd(width)} = ${JSON.stringify(value)}`],
  );
}

function typescript(values: Values): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    isRecord(value)
      ? [`${name}: {`, ...indented(typescript(value)), '},']
      : [`${name}: ${JSON.stringify(value)},`],
  );
}

export const snippetsOf = (settings: Values): Snippets => ({
  terraform: hcl(settings).join('\n'),
  typescript: typescript(settings).join('\n'),
});
