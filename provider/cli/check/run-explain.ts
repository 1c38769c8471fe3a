import { explain, type Explanation } from '../../check/explanation';
import { formatDuration } from '../../policy/duration';
import { blocks, formatFinding } from '../../policy/finding';
import type { EventOutcome } from '../../policy/outcome';
import { EXIT } from '../exit';
import type { MachineFlags } from '../machine-flags';
import { describeFromFlags } from '../machine-from-flags';
import { printable, printJson, printTable } from '../print';

export interface ExplainOptions extends MachineFlags {
  format: 'text' | 'json';
}

const orNone = (seconds: number): string => (seconds > 0 ? formatDuration(seconds) : 'none');

const rowOf = (event: string, outcome: EventOutcome): string[] => [
  `  ${event}`,
  outcome.action,
  outcome.advanceNoticeDays > 0 ? `${outcome.advanceNoticeDays} days ahead` : 'no',
  orNone(outcome.noticeSeconds),
  orNone(outcome.shutdownSeconds),
  orNone(outcome.maxWaitSeconds),
  outcome.localSsd,
];

function printSection(heading: string, lines: string[]): void {
  if (lines.length > 0)
    console.log([`\n${heading}`, ...lines.map((line) => `  ${printable(line)}`)].join('\n'));
}

function printSetting({
  recommended,
  policy,
  outcome,
  notes,
  snippets,
}: NonNullable<Explanation['setting']>): void {
  const fields = Object.entries(policy).map(([name, value]) => `${name} ${String(value)}`);
  console.log(`\n${recommended ? 'Recommended' : 'As given'}: ${fields.join(', ')}`);
  printTable(
    ['  EVENT', 'ACTION', 'ANNOUNCED', 'NOTICE', 'SHUTDOWN', 'LONGEST WAIT', 'LOCAL SSD'],
    [rowOf('maintenance', outcome.maintenance), rowOf('host error', outcome.hostError)],
  );
  printSection('Good to know', notes);
  printSection('Terraform', snippets.terraform.split('\n'));
  printSection('Pulumi and CDKTF', snippets.typescript.split('\n'));
}

function printExplanation({ machine, choices, findings, setting }: Explanation, cloud: string): void {
  console.log(`${machine} on ${cloud}`);
  const width = Math.max(...choices.map(({ policy }) => policy.length));
  printSection(
    'Policies',
    choices.map(
      ({ policy, allowed, description }) =>
        `${policy.padEnd(width)}  ${allowed ? 'allowed' : 'refused'}  ${description}`,
    ),
  );
  printSection(
    'Findings',
    findings.map((finding) => `${finding.severity}  ${formatFinding(finding)}`),
  );
  if (setting) printSetting(setting);
}

export function runExplain(name: string, { format, ...flags }: ExplainOptions): void {
  const { advisor, options, dialect } = describeFromFlags(name, flags);
  const explanation = explain(advisor, options, dialect);
  if (format === 'json') printJson(explanation);
  else printExplanation(explanation, advisor.model.title);
  if (explanation.findings.some(blocks)) process.exitCode = EXIT.foundErrors;
}
