import { HostwardError } from './errors';

/** An error is what the cloud refuses or its documents forbid. A warning is legal but surely not meant, or in doubt. */
export type Severity = 'error' | 'warning';

export interface Finding {
  /** The rule's stable id. */
  rule: string;
  severity: Severity;
  /** The resource or VM, where the reader of the finding does not already know it. */
  address?: string;
  /** The attribute at fault, as the user's tool spells it. Empty when the resource as a whole is. */
  attribute: string;
  message: string;
  fix: string;
  /** The user's reason for waiving the rule. A waived finding stays visible, and blocks nothing. */
  waived?: string;
}

/** Reasons, by the id of the rule that each waives. */
export type Waivers = Readonly<Record<string, string>>;

export const blocks = (finding: Finding): boolean =>
  finding.severity === 'error' && finding.waived === undefined;

export function waive(findings: readonly Finding[], waivers: Waivers = {}): Finding[] {
  return findings.map((finding) =>
    Object.hasOwn(waivers, finding.rule) ? { ...finding, waived: waivers[finding.rule] } : finding,
  );
}

export function formatFinding({ attribute, message, fix, rule, waived }: Finding): string {
  const advice = waived === undefined ? fix : `Waived: ${JSON.stringify(waived)}.`;
  return `${attribute === '' ? '' : `${attribute}: `}${message} ${advice} (${rule})`;
}

/** Work that was refused before anything was sent. */
export class Refusal extends HostwardError {
  constructor(readonly findings: readonly Finding[]) {
    super(findings.map(formatFinding).join('\n'));
  }
}

export function refuseIfBlocked(findings: readonly Finding[]): void {
  if (findings.some(blocks)) throw new Refusal(findings.filter(blocks));
}
