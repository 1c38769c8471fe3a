import type { Dialect } from '../../policy/dialect';
import { blocks, type Finding } from '../../policy/finding';
import { GROUP_RULES, judgeGroup } from '../../policy/gce/rules/node-group';
import { keysOf, pick, type Values } from '../../policy/records';
import { judge } from '../../policy/rule';
import { containsUnknown } from '../../policy/unknown';
import { fieldAtFault } from '../../resources/judging';
import type { Links } from '../links';
import type { Gap, StackResource } from '../stack';
import { awaiting, type Verdict } from '../verdict';
import { readNodeGroup, readOfficialVm } from './read';
import { checkReplacement } from './replacement';

const FOREIGN_TEMPLATE: Gap = {
  message: 'It takes settings from a template or an image that is not in this stack.',
  fix: 'Check the state after apply.',
};

const OVERRIDDEN_TEMPLATE: Gap = {
  message: "Its scheduling block omits a setting of its template's, which the cloud may or may not keep.",
  fix: 'Repeat the setting in the block.',
};

const GROUP_RULE_IDS = GROUP_RULES.map(({ id }) => id);

export function judgeNodeGroup(group: StackResource, dialect: Dialect): Verdict {
  const { findings, nodeGroup } = readNodeGroup(group, dialect);
  const judgement = judgeGroup(nodeGroup, dialect);
  return {
    findings: [...findings, ...judgement.findings],
    undecided: judgement.deferred.length > 0 ? awaiting(group, dialect) : undefined,
  };
}

/** Says so if an error is about a field that the resource leaves out, since its reader will look for it there. */
function notingOmission(finding: Finding, given: Values, defaults: Values, dialect: Dialect): Finding {
  const field = fieldAtFault(finding, defaults, dialect);
  if (field === undefined || field in given || finding.severity !== 'error') return finding;
  const assumed = dialect.value(field, defaults[field] as string | boolean);
  return { ...finding, message: `${finding.message} Left out, this is ${assumed}.` };
}

function whyUndecided(resource: StackResource, links: Links, dialect: Dialect): Gap {
  if (!resource.kind.inherits) return awaiting(resource, dialect);
  const template = links.templateOf(resource);
  if (!template) return FOREIGN_TEMPLATE;
  const late = [resource, template].find(({ kind, values }) =>
    containsUnknown(pick(values, keysOf(kind.judged))),
  );
  return late || !resource.values.scheduling ? awaiting(late ?? resource, dialect) : OVERRIDDEN_TEMPLATE;
}

export function judgeOfficialVm(resource: StackResource, links: Links, dialect: Dialect): Verdict {
  const { model, role } = resource.kind;
  const { findings: slips, machine, policy } = readOfficialVm(resource, links, dialect);
  const defaults = model.omittedPolicy(machine);
  const judgement = judge(model.rules, machine, Object.assign({}, defaults, policy), dialect);

  // How to spell a value does not matter while the value itself is refused.
  const isRefused = ({ attribute }: Finding): boolean =>
    judgement.findings.some((finding) => finding.attribute === attribute && blocks(finding));
  const findings = slips.filter((slip) => blocks(slip) || !isRefused(slip));
  for (const finding of judgement.findings) {
    // The group's own resource answers for these.
    if (!GROUP_RULE_IDS.includes(finding.rule))
      findings.push(notingOmission(finding, policy, defaults, dialect));
  }
  if (resource.replaced && role === 'vm' && model.cloud === 'gce') {
    const before = readOfficialVm(resource, links, dialect, resource.replaced).machine;
    findings.push(...checkReplacement(before, machine, dialect));
  }

  if (!judgement.deferred.some(({ severity }) => severity === 'error')) return { findings };
  return { findings, undecided: whyUndecided(resource, links, dialect) };
}
