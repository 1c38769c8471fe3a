/** Compute Engine as the oracle knows it: from the cloud's documents, and with none of hostward's code. */
const ZONE = 'us-central1-a';
const [N2, E2, A2, C3_SSD, Z3] = [
  'n2-standard-4',
  'e2-medium',
  'a2-highgpu-1g',
  'c3-standard-4-lssd',
  'z3-highmem-88-highlssd',
];

const typeOf = ({ machineType }) => machineType.split('/').at(-1);
const isSpot = ({ scheduling }) => scheduling.preemptible;
const canMigrate = (vm) => !isSpot(vm) && ![A2, Z3].includes(typeOf(vm));
const canTerminate = (vm) => isSpot(vm) || typeOf(vm) !== E2;

const policyIn = (scheduling) => ({
  onHostMaintenance: scheduling.onHostMaintenance,
  automaticRestart: scheduling.automaticRestart,
  hostErrorTimeout: scheduling.hostErrorTimeoutSeconds ?? 'default',
});

const OURS = ['onHostMaintenance', 'automaticRestart', 'hostErrorTimeoutSeconds'];
const POLICY_WRITE = /^\/compute\/v1\/(.*)\/setScheduling\?/;

export const GCE = {
  name: 'gce',
  scope: { project: 'demo' },
  types: [N2, E2, A2, C3_SSD],
  machines: [
    ...[N2, N2, E2, A2, C3_SSD, Z3].map((machineType) => ({ machineType })),
    { machineType: N2, scheduling: { preemptible: true, provisioningModel: 'SPOT' } },
    {
      machineType: N2,
      scheduling: { maxRunDuration: { seconds: 86_400 }, instanceTerminationAction: 'STOP' },
    },
    { machineType: N2, scheduling: { localSsdRecoveryTimeout: { seconds: 7200 } } },
    { machineType: N2, metadata: { 'created-by': `projects/1/zones/${ZONE}/instanceGroupManagers/pool` } },
  ],
  fields: {
    onHostMaintenance: ['MIGRATE', 'TERMINATE'],
    automaticRestart: [true, false],
    hostErrorTimeout: [90, 120, 'default'],
  },
  intent: { prefer: ['migrate', 'restart'], hostErrorTimeout: [90, 120, 'default'] },

  pathOf: (id) => `/compute/v1/${id}`,
  linkOf: (id) => `https://www.googleapis.com/compute/v1/${id}`,
  declare: (vm) => ({ machineType: typeOf(vm) }),
  declareWithId: (vm) => ({ instanceId: vm.id, machineType: vm.machineType, scheduling: vm.scheduling }),
  reshape: (machineType) => [
    'POST',
    '/setMachineType',
    { machineType: `zones/${ZONE}/machineTypes/${machineType}` },
  ],

  policyOf: ({ scheduling }) => policyIn(scheduling),
  restOf: (vm) => ({
    ...vm,
    scheduling: Object.entries(vm.scheduling)
      .filter(([name]) => !OURS.includes(name))
      .sort(),
  }),
  /** The VM and the policy that a request asks for, unless it asks for anything else. */
  readWrite({ method, path, body }) {
    const [, id] = POLICY_WRITE.exec(path) ?? [];
    return method === 'POST' && id ? { id, policy: policyIn(body) } : undefined;
  },

  isLegal: (vm, { onHostMaintenance, automaticRestart }) =>
    (onHostMaintenance !== 'MIGRATE' || canMigrate(vm)) &&
    (onHostMaintenance !== 'TERMINATE' || canTerminate(vm)) &&
    !(automaticRestart && isSpot(vm)),
  isLocked: (vm) => 'maxRunDuration' in vm.scheduling && vm.status !== 'TERMINATED',
  isInGroup: (vm) => vm.metadata?.items?.some(({ key }) => key === 'created-by') ?? false,
  losesData: (vm, { onHostMaintenance }) =>
    typeOf(vm) === C3_SSD &&
    vm.scheduling.onHostMaintenance === 'MIGRATE' &&
    onHostMaintenance === 'TERMINATE',
  defaults: (vm) => ({
    onHostMaintenance: canMigrate(vm) ? 'MIGRATE' : 'TERMINATE',
    automaticRestart: !isSpot(vm),
    hostErrorTimeout: 'default',
  }),
  /** The fields that a fleet's intent stands for. */
  resolve: (vm, { prefer, ...timeout }) => ({
    ...(prefer === 'migrate' && canMigrate(vm) && { onHostMaintenance: 'MIGRATE' }),
    ...(prefer === 'restart' &&
      canTerminate(vm) &&
      !isSpot(vm) && { onHostMaintenance: 'TERMINATE', automaticRestart: true }),
    ...timeout,
  }),
};
