/** Findings and failures as Terraform shows them. */
import { SNAKE_CASE } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { blocks, formatFinding, Refusal, type Finding } from '../policy/finding';
import type { Values } from '../policy/records';
import { plural, quote } from '../policy/text';
import type { DataSource, Plan, Resource } from '../resources/resource';
import { SEVERITY, type AttributePath, type Diagnostic } from './wire/messages';

export const pathTo = (attributeName: string): AttributePath => ({ steps: [{ attributeName }] });

export function findingDiagnostic(finding: Finding): Diagnostic {
  const { address, attribute, message } = finding;
  // Terraform folds warnings with one summary into the first, so the summary holds all that tells them apart.
  const summary = [address, attribute, message].filter(Boolean).join(': ');
  const [outermost = ''] = attribute.split(/[.[]/);
  return {
    severity: blocks(finding) ? SEVERITY.error : SEVERITY.warning,
    summary,
    detail: formatFinding({ ...finding, attribute: '', message: '' }).trim(),
    attribute: outermost === '' ? undefined : pathTo(outermost),
  };
}

/** The engine validates a block just before it plans or reads it, and has shown what that found. */
export function beyondValidation(
  declared: Resource | DataSource,
  config: Values,
  findings: Finding[],
): Diagnostic[] {
  if (findings.length === 0) return [];
  const shown = new Set(declared.validate(config, SNAKE_CASE).map(formatFinding));
  return findings
    .filter((finding) => blocks(finding) || !shown.has(formatFinding(finding)))
    .map(findingDiagnostic);
}

export function failureDiagnostics(error: unknown): Diagnostic[] {
  if (error instanceof Refusal) return error.findings.map(findingDiagnostic);
  if (error instanceof HostwardError) {
    const end = /(?<=\.) |\n|$/.exec(error.message)?.index;
    const summary = error.message.slice(0, end);
    return [{ severity: SEVERITY.error, summary, detail: error.message.slice(summary.length + 1) }];
  }
  const trace = error instanceof Error ? error.stack : String(error);
  const detail = `This is a bug in hostward, not in your configuration. Please report it.\n\n${trace ?? ''}`;
  return [{ severity: SEVERITY.error, summary: 'The hostward provider failed.', detail }];
}

/** Names what an apply would write, for a plan whose attributes cannot. */
export function writesDiagnostic({ state, writes }: Plan): Diagnostic {
  return {
    severity: SEVERITY.warning,
    summary: `${quote(state.id)} changes the policy of ${plural(writes.length, 'VM')}.`,
    // Terraform does not wrap an indented line.
    detail: writes.map((line) => `  ${line}`).join('\n'),
  };
}
