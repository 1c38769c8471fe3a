import { judgeStack, type Report, type Tally } from '../../check/judge';
import { readStack } from '../../check/readers/document';
import { fails, readWaivers, type WaiverIndex } from '../../check/options';
import { formatFinding, type Finding } from '../../policy/finding';
import { plural } from '../../policy/text';
import { EXIT } from '../exit';
import { printable, printJson } from '../print';
import { readAs } from '../read-file';
import { sarifOf } from './sarif';

export interface CheckFlags {
  format: 'text' | 'json' | 'sarif';
  strict?: boolean;
  waivers?: string;
}

const LARGEST_FILE_MIB = 500;
const LARGEST_WAIVERS_MIB = 1;

const parseWaivers = async (text: string): Promise<WaiverIndex> =>
  readWaivers((await import('../parse-yaml')).parseYaml(text, LARGEST_WAIVERS_MIB));

const stands = (finding: Finding): boolean => finding.waived === undefined;

function summaryOf({ findings, vms, policies }: Report): string {
  const count = (severity: string): string =>
    plural(findings.filter((finding) => stands(finding) && finding.severity === severity).length, severity);
  const share = ({ judged, total }: Tally): string => `${judged} of ${total}`;
  const waived = findings.filter((finding) => !stands(finding)).length;
  return (
    `Judged ${share(vms)} VMs and templates${policies.total > 0 ? `, and ${share(policies)} policies` : ''}: ` +
    `${count('error')}, ${count('warning')}${waived > 0 ? `, ${waived} waived` : ''}.`
  );
}

function textOf(report: Report): string {
  const lines: string[] = [];
  let heading: string | undefined;
  for (const finding of report.findings) {
    if (finding.address !== heading)
      lines.push(...(heading === undefined ? [] : ['']), finding.address ?? '');
    heading = finding.address;
    lines.push(`  ${(stands(finding) ? finding.severity : 'waived').padEnd(7)}  ${formatFinding(finding)}`);
  }
  if (lines.length > 0) lines.push('');
  if (report.notJudged.length > 0) {
    lines.push('Not fully judged:');
    for (const finding of report.notJudged)
      lines.push(`  ${formatFinding({ ...finding, attribute: finding.address ?? '' })}`);
    lines.push('');
  }
  return [...lines, summaryOf(report)].map(printable).join('\n');
}

export async function runCheck(file: string, { format, strict = false, waivers }: CheckFlags): Promise<void> {
  const reasons =
    waivers === undefined ? new Map() : await readAs(waivers, LARGEST_WAIVERS_MIB, parseWaivers);
  const report = judgeStack(await readAs(file, LARGEST_FILE_MIB, readStack), reasons);

  if (format === 'text') console.log(textOf(report));
  else printJson(format === 'sarif' ? sarifOf(report, file) : report);

  if ([...report.findings, ...report.notJudged].some((finding) => fails(finding, strict)))
    process.exitCode = EXIT.foundErrors;
}
