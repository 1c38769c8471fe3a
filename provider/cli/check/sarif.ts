import path from 'node:path';
import { version } from '../../../package.json';
import { ALL_RULES } from '../../check/all-rules';
import type { Report } from '../../check/judge';
import { formatFinding, type Finding } from '../../policy/finding';

function resultOf(finding: Finding, level: string, uri: string): object {
  const { rule, address, attribute, waived } = finding;
  const text = formatFinding({ ...finding, waived: undefined });
  return {
    ruleId: rule,
    level,
    message: { text: address === undefined ? text : `${address}: ${text}` },
    locations: [
      {
        // A plan does not say where a resource is written, and code scanning drops a result with no file.
        physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } },
        logicalLocations: address === undefined ? [] : [{ fullyQualifiedName: address, kind: 'resource' }],
      },
    ],
    partialFingerprints: { 'hostward/v1': [address, rule, attribute].join(' ') },
    ...(waived !== undefined && { suppressions: [{ kind: 'external', justification: waived }] }),
  };
}

/** The report as a SARIF 2.1.0 log. */
export function sarifOf({ findings, notJudged, vms, policies }: Report, file: string): object {
  const uri =
    file === '-' ? 'stdin' : path.relative('', file).split(path.sep).map(encodeURIComponent).join('/');
  const used = new Set([...findings, ...notJudged].map(({ rule }) => rule));
  const rules = [...ALL_RULES.values()]
    .filter(({ id }) => used.has(id))
    .map(({ id, severity, summary }) => ({
      id,
      shortDescription: { text: summary },
      defaultConfiguration: { level: severity },
    }));
  const results = [
    ...findings.map((finding) => resultOf(finding, finding.severity, uri)),
    ...notJudged.map((finding) => resultOf(finding, 'note', uri)),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'hostward', version, rules } }, results, properties: { vms, policies } },
    ],
  };
}
