/** The one reader of the official providers' VMs, templates and node groups. */
import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import { asRequested } from '../../policy/gce/machine';
import { readInputs } from '../../policy/inputs';
import { isRecord, keysOf, mapValues, pick, type Values } from '../../policy/records';
import { containsUnknown, UNKNOWN } from '../../policy/unknown';
import { DEFAULT_PLATFORM } from '../../policy/yandex/catalog';
import { recordOf, valueAt } from '../json';
import type { Kind } from '../kinds';
import type { Links } from '../links';
import type { StackResource } from '../stack';
import { checkSpelling } from './spelling';

interface OfficialVm {
  /** Values that cannot be read, or that the provider would fail on. */
  findings: Finding[];
  /** The attributes that were read, with what a template gives. */
  values: Values;
  machine: Values;
  /** The fields that the resource gives. */
  policy: Values;
}

const conformed = (kind: Kind, values: Values, dialect: Dialect): ReturnType<typeof readInputs> =>
  readInputs(kind.judged, pick(values, keysOf(kind.judged)), dialect);

/** A template lists its local SSDs among its other disks. */
function withScratchDisks(given: Values): Values {
  if (given.disks === undefined) return given;
  const { disks, ...values } = given;
  if (containsUnknown(disks)) return { ...values, scratchDisks: UNKNOWN };
  const isScratch = ({ type, diskType }: Values): boolean => type === 'SCRATCH' || diskType === 'local-ssd';
  return { ...values, scratchDisks: (disks as Values[]).filter(isScratch) };
}

/**
 * What the provider sends for the members that a VM's own `scheduling` block omits. The switches override
 * the template's. The words go as "", and no source says whether that keeps the template's or clears them.
 */
const SENT_SWITCHES = { automaticRestart: false, preemptible: false };
const SENT_EMPTY = ['onHostMaintenance', 'provisioningModel', 'instanceTerminationAction'];

function inherit(own: Values, template: Values): Values {
  const { scheduling } = own;
  if (!isRecord(scheduling)) return { ...template, ...own };
  const inherited = mapValues(recordOf(template.scheduling), (value, name) =>
    value && SENT_EMPTY.includes(name) ? UNKNOWN : value,
  );
  return { ...template, ...own, scheduling: { ...inherited, ...SENT_SWITCHES, ...scheduling } };
}

/** What a template that is not in the stack may give: anything. */
function unknownTemplate({ judged }: Kind): Values {
  return mapValues(judged, ({ shape }, name) => {
    if (name === 'zone') return undefined;
    return name === 'scheduling' && shape.kind === 'object'
      ? mapValues(shape.attributes, () => UNKNOWN)
      : UNKNOWN;
  });
}

export function readNodeGroup(
  group: StackResource,
  dialect: Dialect,
): { findings: Finding[]; nodeGroup: Values } {
  const { findings, values } = conformed(group.kind, group.values, dialect);
  const { maintenancePolicy, initialSize, autoscalingPolicy, maintenanceWindow } = values;
  // A group that exists may have grown since.
  const keepsSize = autoscalingPolicy === undefined || valueAt(autoscalingPolicy, ['mode']) === 'OFF';
  const size = keepsSize && typeof group.values.id !== 'string' ? initialSize : undefined;
  const windowStartTime = maintenanceWindow === UNKNOWN ? UNKNOWN : valueAt(maintenanceWindow, ['startTime']);
  return { findings, nodeGroup: { maintenancePolicy, size, windowStartTime } };
}

/** `given` is the resource's values, or those that it had before. */
export function readOfficialVm(
  resource: StackResource,
  links: Links,
  dialect: Dialect,
  given = resource.values,
): OfficialVm {
  const { kind } = resource;
  const own = conformed(kind, given, dialect);
  const findings = [...own.findings, ...checkSpelling(kind.model.cloud, own.values, dialect)];

  let values = withScratchDisks(own.values);
  const exists = typeof given.id === 'string';
  // A VM that exists has all its values, whatever has become of its template.
  if (kind.inherits && !exists) {
    const template = links.templateOf(resource);
    values = inherit(
      values,
      template ? readOfficialVm(template, links, dialect).values : unknownTemplate(kind),
    );
  }

  const declared = kind.model.readDeclared(values);
  const machine: Values = exists ? asRequested(declared.machine) : declared.machine;
  machine[kind.model.typeAttribute] ??= kind.model.cloud === 'yandex' ? DEFAULT_PLATFORM : UNKNOWN;
  const group =
    typeof machine.nodeGroupName === 'string' ? links.nodeGroupNamed(machine.nodeGroupName) : undefined;
  if (group) machine.nodeGroup = readNodeGroup(group, dialect).nodeGroup;
  return { findings, values, machine, policy: declared.policy };
}
