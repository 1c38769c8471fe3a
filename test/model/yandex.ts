/** Yandex Cloud as the oracle knows it: from the cloud's documents, and with none of hostward's code. */
const [PLAIN, OLDER, GPU] = ['standard-v3', 'standard-v2', 'gpu-standard-v3'];
const UNSPECIFIED = 'MAINTENANCE_POLICY_UNSPECIFIED';

const hasGpu = ({ platformId }) => platformId === GPU;
const longestGrace = (vm) => (hasGpu(vm) ? 3600 : 60);

const policyOf = ({ maintenancePolicy = UNSPECIFIED, maintenanceGracePeriod = '0s' }) => ({
  maintenancePolicy,
  maintenanceGracePeriod: parseFloat(maintenanceGracePeriod),
});

export const YANDEX = {
  name: 'yandex',
  scope: { folderId: 'demo' },
  types: [PLAIN, OLDER, GPU],
  machines: [
    ...[PLAIN, OLDER, GPU, GPU].map((platformId) => ({ platformId })),
    { platformId: PLAIN, metadata: { 'user-data': 'keep me' } },
    { platformId: PLAIN, schedulingPolicy: { preemptible: true } },
  ],
  fields: {
    maintenancePolicy: ['RESTART', 'MIGRATE', UNSPECIFIED],
    maintenanceGracePeriod: [0, 30, 60, 600],
  },
  intent: { prefer: ['migrate', 'restart'], maintenanceGracePeriod: [0, 30, 600, 'max'] },

  pathOf: (id) => `/compute/v1/instances/${id}`,
  linkOf: (id) => ` ${id} `,
  declare: ({ platformId }) => ({ platformId }),
  declareWithId: (vm) => vm,
  reshape: (platformId) => [
    'PATCH',
    '',
    {
      updateMask: 'platformId,resourcesSpec',
      platformId,
      resourcesSpec: { cores: '2', memory: String(2 ** 31), gpus: platformId === GPU ? '1' : '0' },
    },
  ],

  policyOf,
  restOf: (vm) => ({ ...vm, maintenancePolicy: undefined, maintenanceGracePeriod: undefined }),
  /** The VM and the policy that a request asks for, unless it asks for anything else. */
  readWrite({ method, path, body }) {
    const sent = policyOf(body ?? {});
    const mask = body?.updateMask?.split(',') ?? ['*'];
    if (method !== 'PATCH' || !mask.every((name) => name in sent)) return undefined;
    return { id: path.split('/').at(-1), policy: Object.fromEntries(mask.map((name) => [name, sent[name]])) };
  },

  isLegal: (vm, { maintenancePolicy, maintenanceGracePeriod = 0 }) =>
    !(maintenancePolicy === 'MIGRATE' && hasGpu(vm)) && maintenanceGracePeriod <= longestGrace(vm),
  isLocked: () => false,
  isInGroup: () => false,
  losesData: () => false,
  defaults: () => policyOf({}),
  /** The fields that a fleet's intent stands for. */
  resolve(vm, { prefer, maintenanceGracePeriod: given }) {
    if (vm.schedulingPolicy?.preemptible || (prefer === 'migrate' && hasGpu(vm))) return {};
    const grace = given ?? (prefer === 'restart' && hasGpu(vm) ? 'max' : undefined);
    return {
      ...(prefer && { maintenancePolicy: prefer.toUpperCase() }),
      ...(grace !== undefined && {
        maintenanceGracePeriod: Math.min(grace === 'max' ? Infinity : grace, longestGrace(vm)),
      }),
    };
  },
};
