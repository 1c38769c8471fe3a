/** The resource types that are judged, and what is read of each. */
import { choiceField } from '../policy/field';
import { DECLARED_GCE_VM, parseMachineType } from '../policy/gce/declared';
import { NODE_GROUP_POLICIES } from '../policy/gce/machine';
import { inputAttributes } from '../policy/inputs';
import { mapValues } from '../policy/records';
import {
  blockOf,
  listOf,
  mapOf,
  NUMBER,
  objectOf,
  optional,
  STRING,
  type Attributes,
} from '../policy/schema/shape';
import { snakeCase } from '../policy/text';
import { DECLARED_YANDEX_VM, parsePlatformId } from '../policy/yandex/declared';
import { MODELS, type Model } from '../resources/model';
import type { Resource } from '../resources/resource';
import { RESOURCES } from '../resources/resources';

export interface Kind {
  readonly model: Model;
  readonly role: 'vm' | 'template' | 'node-group' | 'policy' | 'fleet';
  /** What the rules judge. */
  readonly judged: Attributes;
  /** What tells the resource from others, and ties it to them. */
  readonly identity: Attributes;
  /** By dotted path: what the provider fills in when a program omits it, and a plan shows as unknown. */
  readonly computed: ReadonlyMap<string, { isBlock: boolean }>;
  /** What the provider assumes inside a `scheduling` block. A plan shows it, but a program's inputs do not. */
  readonly schedulingDefaults?: Readonly<Record<string, boolean>>;
  /** Takes what it omits from an instance template or a machine image. */
  readonly inherits?: boolean;
  /** One of hostward's own. */
  readonly own?: Resource;
}

const TEXT = optional(STRING, '');

const IDENTITY: Attributes = {
  ...{ id: TEXT, name: TEXT, selfLink: TEXT, project: TEXT, folderId: TEXT, zone: TEXT },
  labels: optional(mapOf(STRING), ''),
  sourceInstanceTemplate: TEXT,
};

const without = (attributes: Attributes, ...names: string[]): Attributes =>
  mapValues(attributes, (attribute, name) => (names.includes(name) ? undefined : attribute));

function membersOf(attributes: Attributes, prefix = ''): [string, { isBlock: boolean }][] {
  return Object.entries(attributes).flatMap(([name, { shape }]) => {
    const inner = 'element' in shape ? shape.element : shape;
    const isBlock = inner.kind === 'object';
    return [
      [prefix + name, { isBlock }],
      ...(isBlock ? membersOf(inner.attributes, `${prefix}${name}.`) : []),
    ];
  });
}

/** `computed` is a list of dotted paths, or absent if the provider fills in everything. */
function official({
  computed,
  ...kind
}: Omit<Kind, 'computed' | 'identity'> & { computed?: string[] }): Kind {
  const members = membersOf(kind.judged).filter(([path]) => computed?.includes(path) ?? true);
  return { ...kind, identity: IDENTITY, computed: new Map(members) };
}

const COMPUTED_BY_GOOGLE = [
  ...['minCpuPlatform', 'confidentialInstanceConfig'],
  ...['scheduling', 'scheduling.onHostMaintenance', 'scheduling.provisioningModel'],
];

const GOOGLE_VM = official({
  model: MODELS.gce,
  role: 'vm',
  judged: {
    ...without(DECLARED_GCE_VM.attributes, 'instanceId'),
    machineType: optional(STRING, '', { meaning: (value) => parseMachineType(String(value)) }),
  },
  computed: [...COMPUTED_BY_GOOGLE, 'zone', 'guestAccelerators'],
  schedulingDefaults: { automaticRestart: true, preemptible: false },
});

const GOOGLE_VM_FROM_TEMPLATE = official({
  ...GOOGLE_VM,
  computed: undefined,
  schedulingDefaults: undefined,
  inherits: true,
});

const GOOGLE_TEMPLATE = official({
  ...GOOGLE_VM,
  role: 'template',
  judged: {
    ...without(GOOGLE_VM.judged, 'zone', 'scratchDisks'),
    disks: optional(listOf(objectOf('Disk', { type: TEXT, diskType: TEXT })), '', { terraformName: 'disk' }),
  },
  computed: [...COMPUTED_BY_GOOGLE, 'disks.type', 'disks.diskType'],
});

const GROUP_POLICY = choiceField(NODE_GROUP_POLICIES, '');

const GOOGLE_NODE_GROUP = official({
  model: MODELS.gce,
  role: 'node-group',
  judged: {
    maintenancePolicy: optional(STRING, '', { meaning: (value) => value && GROUP_POLICY.meaning(value) }),
    initialSize: optional(NUMBER, ''),
    autoscalingPolicy: optional(blockOf('AutoscalingPolicy', { mode: TEXT }), ''),
    maintenanceWindow: optional(blockOf('MaintenanceWindow', { startTime: TEXT }), ''),
  },
  computed: ['autoscalingPolicy'],
});

const YANDEX_VM = official({
  model: MODELS.yandex,
  role: 'vm',
  judged: {
    ...without(DECLARED_YANDEX_VM.attributes, 'id'),
    platformId: optional(STRING, '', { meaning: (value) => value && parsePlatformId(value as string) }),
  },
  computed: [
    ...['maintenancePolicy', 'maintenanceGracePeriod', 'schedulingPolicy'],
    ...['placementPolicy', 'placementPolicy.hostAffinityRules'],
  ],
});

const OWN_ROLES: Record<string, Kind['role']> = { MaintenancePolicy: 'policy', FleetPolicy: 'fleet' };

function ownTypes(own: Resource): [string, Kind][] {
  const { cloud, name } = own;
  const kind: Kind = {
    model: MODELS[cloud],
    role: OWN_ROLES[name] ?? 'vm',
    judged: inputAttributes(own.attributes),
    identity: { id: TEXT },
    computed: new Map(),
    own,
  };
  return [
    [`hostward_${cloud}${snakeCase(name)}`, kind],
    [`hostward:${cloud}:${name}`, kind],
    [`pulumi-nodejs:dynamic/hostward:${cloud}.${name}`, kind],
  ];
}

/** A resource of Google's by its Pulumi name. The beta provider's types are the same. */
const googleTypes = (name: string, kind: Kind): [string, Kind][] => [
  [`google_compute${snakeCase(name)}`, kind],
  [`gcp:compute/${name.replace(/^./, (first) => first.toLowerCase())}:${name}`, kind],
];

/** By Terraform type and by Pulumi type token. */
export const KINDS: ReadonlyMap<unknown, Kind> = new Map([
  ...googleTypes('Instance', GOOGLE_VM),
  ...googleTypes('InstanceFromTemplate', GOOGLE_VM_FROM_TEMPLATE),
  ...googleTypes('InstanceFromMachineImage', GOOGLE_VM_FROM_TEMPLATE),
  ...googleTypes('InstanceTemplate', GOOGLE_TEMPLATE),
  ...googleTypes('RegionInstanceTemplate', GOOGLE_TEMPLATE),
  ...googleTypes('NodeGroup', GOOGLE_NODE_GROUP),
  ['yandex_compute_instance', YANDEX_VM],
  ['yandex:index/computeInstance:ComputeInstance', YANDEX_VM],
  ...RESOURCES.flatMap(ownTypes),
]);

const ALL_ATTRIBUTES = new Map(
  [...KINDS.values()].map((kind) => [kind, { ...kind.identity, ...kind.judged }]),
);

/** All that a reader takes from a resource of this kind. */
export const attributesOf = (kind: Kind): Attributes => ALL_ATTRIBUTES.get(kind) ?? {};
