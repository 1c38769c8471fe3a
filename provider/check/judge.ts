/** Judges a whole stack, whichever reader it came from. */
import { CAMEL_CASE, SNAKE_CASE, type Dialect } from '../policy/dialect';
import type { Finding } from '../policy/finding';
import { findingOf } from '../policy/rule';
import { ALL_RULES } from './all-rules';
import { oncePerLikeness } from './likeness';
import { Links } from './links';
import { OFFICIAL_DIALECTS } from './official/dialects';
import { judgeNodeGroup, judgeOfficialVm } from './official/judge';
import type { WaiverIndex } from './options';
import { judgeOwn } from './own';
import { findRivals } from './rivals';
import { NOT_JUDGED } from './rules';
import type { Gap, Stack, StackResource } from './stack';
import type { Verdict } from './verdict';

export interface Tally {
  total: number;
  /** Those on which every rule that gives errors could run. */
  judged: number;
}

export interface Report {
  findings: Finding[];
  /** Each resource that was judged only in part, and any reason why the file may lack some. */
  notJudged: Finding[];
  /** VMs and instance templates. */
  vms: Tally;
  /** hostward's policies, and node groups. */
  policies: Tally;
}

const notJudged = (gap: Gap): Finding => findingOf(NOT_JUDGED, { attribute: '', ...gap }, CAMEL_CASE);

/** A message may quote any value of the resource, and a fix may be a step away from one. */
const withheld = (finding: Finding): Finding => ({
  ...finding,
  message: ALL_RULES.get(finding.rule)?.summary ?? '',
  fix: 'The details are withheld, since a value is marked sensitive.',
});

function judgeResource(resource: StackResource, links: Links, dialect: Dialect): Verdict {
  const { own, role } = resource.kind;
  if (own) return judgeOwn(own, resource, links, dialect);
  return role === 'node-group'
    ? judgeNodeGroup(resource, dialect)
    : judgeOfficialVm(resource, links, dialect);
}

/** Whether the resource has a sensitive value, or takes values from one that has. */
function quotesSensitive(resource: StackResource | undefined, links: Links): boolean {
  if (!resource) return false;
  const { role, inherits } = resource.kind;
  if (resource.isSensitive()) return true;
  if (role === 'policy') return quotesSensitive(links.targetOf(resource).vm, links);
  return inherits === true && quotesSensitive(links.templateOf(resource), links);
}

function addressed(finding: Finding, { address, alias }: StackResource, waivers: WaiverIndex): Finding {
  const { rule, severity, attribute, message, fix } = finding;
  const waived = waivers.get(address)?.[rule] ?? waivers.get(alias)?.[rule] ?? finding.waived;
  return { rule, severity, address, attribute, message, fix, waived };
}

export function judgeStack(stack: Stack, waivers: WaiverIndex): Report {
  const links = new Links(stack);
  const ownDialect = stack.spelling === 'snake' ? SNAKE_CASE : CAMEL_CASE;
  const dialectOf = ({ kind }: StackResource): Dialect =>
    kind.own ? ownDialect : OFFICIAL_DIALECTS[stack.spelling][kind.model.cloud];
  const rivalries = findRivals(stack, links, dialectOf);
  const report: Report = {
    findings: [],
    notJudged: (stack.gaps ?? []).map(notJudged),
    vms: { total: 0, judged: 0 },
    policies: { total: 0, judged: 0 },
  };
  const verdictOf = oncePerLikeness(links, (resource) => judgeResource(resource, links, dialectOf(resource)));

  for (const resource of stack.resources) {
    const { findings, undecided } = verdictOf(resource);
    const shown = findings.length > 0 && quotesSensitive(resource, links) ? findings.map(withheld) : findings;
    for (const finding of shown.concat(rivalries.get(resource) ?? [])) {
      report.findings.push(addressed(finding, resource, waivers));
    }

    const { role } = resource.kind;
    const tally = role === 'vm' || role === 'template' ? report.vms : report.policies;
    tally.total++;
    if (undecided) report.notJudged.push(addressed(notJudged(undecided), resource, waivers));
    else tally.judged++;
  }
  return report;
}
