/**
 * Each rule's cases, model-labelled from the clouds' documents and public reports. A case is a machine and the
 * policy fields that differ from what the cloud assumes. `fails` adds the attribute at fault and the fix.
 */
const HOUR = 3600;
const DAY = 24 * HOUR;

const on = (machineType, more = {}) => ({ machineType, ...more });
const n2 = (more = {}) => on('n2-standard-4', more);
const SPOT = { preemptible: true, provisioningModel: 'SPOT' };
const FLEX = { provisioningModel: 'FLEX_START', instanceTerminationAction: 'DELETE', maxRunSeconds: DAY };
const BOUND = { provisioningModel: 'RESERVATION_BOUND', instanceTerminationAction: 'DELETE' };
const STOPS = { instanceTerminationAction: 'STOP' };
const WITHIN = { maintenancePolicy: 'MIGRATE_WITHIN_NODE_GROUP' };
const S3NS = { zone: 'u-france-east1-a' };
const M = { onHostMaintenance: 'MIGRATE' };
const T = { onHostMaintenance: 'TERMINATE' };

const toTerminate = (machine, policy = M) => [machine, policy, 'onHostMaintenance', '"TERMINATE"'];
const toMigrate = (machine) => [machine, T, 'onHostMaintenance', '"MIGRATE"'];

export const GCE_CASES = {
  'gce/cannot-migrate': {
    fails: [
      ...[
        ...[
          'a2-highgpu-1g',
          'a3-megagpu-8g',
          'a3-ultragpu-8g',
          'a4-highgpu-8g',
          'a4x-highgpu-4g',
          'g2-standard-4',
        ],
        ...[
          'g2-custom-4-16384',
          'g4-standard-48',
          'ct5lp-hightpu-4t',
          'tpu7x-standard-4t',
          'h4d-standard-192',
        ],
        ...[
          'c3-highcpu-192-metal',
          'c4-standard-288-lssd-metal',
          'x4-megamem-960-metal',
          'q9-standard-8-metal',
        ],
        ...['z3-highmem-88-highlssd', 'z3-highmem-176-standardlssd', 'z3-highmem-192-highlssd-metal'],
        ...['z4d-highmem-384-standardlssd', 'z4d-highmem-192-highlssd'],
      ].map((type) => toTerminate(on(type))),
      toTerminate(on('n1-standard-8', { gpus: 1 })),
      toTerminate(on('n1-standard-4', { gpus: 2 }), {}),
      toTerminate(on('g2-standard-4'), {}),
      toTerminate(on('q9-standard-4', { gpus: 1 })),
      toTerminate(n2({ preemptible: true })),
      toTerminate(on('e2-medium', SPOT)),
      toTerminate(n2({ rdma: true })),
      toTerminate(n2(FLEX)),
      toTerminate(n2({ nodeGroup: { maintenancePolicy: 'RESTART_IN_PLACE' } })),
      toTerminate(on('n2d-standard-4', { confidentialType: 'SEV_SNP', minCpuPlatform: 'AMD Milan' })),
      toTerminate(on('n2d-standard-4', { confidentialType: 'SEV', minCpuPlatform: 'AMD Rome' })),
      toTerminate(on('c2d-standard-4', { confidentialType: 'SEV' })),
      toTerminate(on('c3-standard-4', { confidentialType: 'TDX' })),
      [on('e2-medium', { gpus: 1 }), M, 'onHostMaintenance', 'no value is legal'],
    ],
    passes: [
      [on('g2-standard-4'), { ...T, automaticRestart: true }],
      [on('n1-standard-4', { gpus: 0 }), M],
      [n2({ localSsds: 2 }), M],
      [n2(SPOT), {}],
      [on('c3-standard-176'), M],
      [on('z3-highmem-88-standardlssd'), M],
      [on('z3-highmem-44-highlssd'), M],
      [on('n2d-standard-4', { confidentialType: 'SEV', minCpuPlatform: 'AMD Milan' }), M],
      [on('c3d-standard-4', { confidentialType: 'SEV', minCpuPlatform: 'AMD Genoa' }), M],
      [n2({ soleTenant: true, nodeGroup: { maintenancePolicy: 'DEFAULT' } }), M],
      [on('q9-standard-4'), M],
    ],
  },
  'gce/must-migrate': {
    fails: ['e2-small', 'e2-custom-medium-4096', 'z3-highmem-14-standardlssd', 'z3-highmem-44-highlssd'].map(
      (type) => toMigrate(on(type)),
    ),
    passes: [
      [on('e2-standard-4', SPOT), T],
      [on('e2-micro', { preemptible: true }), T],
      [on('e2-standard-2'), M],
      [n2(), T],
      [on('custom-2-4096'), T],
      [on('z4d-highmem-16-standardlssd'), T],
    ],
  },
  'gce/disputed-behaviour': {
    fails: [
      toTerminate(on('c3d-standard-4', { confidentialType: 'SEV' })),
      toTerminate(on('n2d-standard-4', { confidentialType: 'SEV' })),
      toTerminate(on('z3-highmem-88')),
      toMigrate(on('z4d-highmem-16-standardlssd')),
    ],
    passes: [
      [on('c3d-standard-4', { confidentialType: 'SEV' }), T],
      [on('z3-highmem-176'), T],
    ],
  },
  'gce/spot-cannot-restart': {
    fails: [n2(SPOT), n2({ preemptible: true })].map((vm) => [
      vm,
      { automaticRestart: true },
      'automaticRestart',
      'false',
    ]),
    passes: [
      [n2(SPOT), {}],
      [n2(), { ...T, automaticRestart: true }],
    ],
  },
  'gce/host-error-timeout': {
    fails: [
      [100, '"90s"'],
      [60, '"90s"'],
      [360, '"330s"'],
      [119.5, '"2m"'],
      [0, '"default"'],
    ].map(([hostErrorTimeout, fix]) => [n2(), { hostErrorTimeout }, 'hostErrorTimeout', fix]),
    passes: [90, 120, 330, 'default'].map((hostErrorTimeout) => [n2(), { hostErrorTimeout }]),
  },
  'gce/local-ssd-recovery-timeout': {
    fails: [
      [200 * HOUR, '"168h"'],
      [5400, '"2h"'],
      [3, '"1h"'],
      [-1, '"0s"'],
    ].map(([localSsdRecoverySeconds, fix]) => [
      n2({ localSsdRecoverySeconds }),
      {},
      'localSsdRecoveryTimeout',
      fix,
    ]),
    passes: [0, HOUR, 168 * HOUR].map((localSsdRecoverySeconds) => [
      n2({ localSsds: 1, localSsdRecoverySeconds }),
      {},
    ]),
  },
  'gce/short-local-ssd-recovery': {
    fails: [
      [n2({ localSsds: 1, localSsdRecoverySeconds: 0 }), {}, 'localSsdRecoveryTimeout', '"4h"'],
      [
        on('z3-highmem-88-highlssd', { localSsdRecoverySeconds: 3 * HOUR }),
        T,
        'localSsdRecoveryTimeout',
        '"4h"',
      ],
    ],
    passes: [
      [n2({ localSsdRecoverySeconds: 0 }), {}],
      [n2({ localSsds: 1, localSsdRecoverySeconds: HOUR }), {}],
      [on('z3-highmem-88-highlssd', { localSsdRecoverySeconds: 4 * HOUR }), T],
    ],
  },
  'gce/local-ssd-data-lost': {
    fails: [
      toMigrate(n2({ localSsds: 1 })),
      toMigrate(on('c3-standard-8-lssd')),
      [n2({ localSsds: 1 }), { automaticRestart: false }, 'automaticRestart', 'true'],
      [on('a3-highgpu-8g'), { ...T, automaticRestart: false }, 'automaticRestart', 'true'],
    ],
    passes: [
      [n2(), T],
      [n2({ localSsds: 1, ...SPOT }), T],
      [on('a2-ultragpu-1g'), T],
      [on('a3-highgpu-1g-nolssd'), { ...T, automaticRestart: false }],
    ],
  },
  'gce/provisioning-model': {
    fails: [
      [n2({ preemptible: true, provisioningModel: 'STANDARD' }), T, 'provisioningModel', '"SPOT"'],
      [n2({ preemptible: false, provisioningModel: 'SPOT' }), T, 'preemptible', 'true'],
      [n2({ provisioningModel: 'spot' }), {}, 'provisioningModel', '"SPOT"'],
    ],
    passes: [
      SPOT,
      { preemptible: true },
      { provisioningModel: 'SPOT' },
      { provisioningModel: 'STANDARD' },
    ].map((more) => [n2(more), {}]),
  },
  'gce/spot-unavailable': {
    fails: [
      [on('c3-standard-192-metal', SPOT), {}, 'provisioningModel', 'standard VM'],
      [on('a4x-highgpu-4g', { preemptible: true }), {}, 'preemptible', 'standard VM'],
    ],
    passes: [[on('a4-highgpu-8g', SPOT), {}]],
  },
  'gce/spot-unverified': {
    fails: [[on('z3-highmem-14-standardlssd', SPOT), {}, 'provisioningModel', 'standard VM']],
    passes: [[on('z3-highmem-88-highlssd', SPOT), {}]],
  },
  'gce/termination-action': {
    fails: [
      [on('c2-standard-4', { preemptible: false, ...STOPS }), T, 'instanceTerminationAction', 'Remove'],
      [
        n2({ ...SPOT, instanceTerminationAction: 'TERMINATE' }),
        {},
        'instanceTerminationAction',
        '"STOP" or "DELETE"',
      ],
      [n2({ ...FLEX, instanceTerminationAction: undefined }), T, 'instanceTerminationAction', '"DELETE"'],
      [
        on('a4-highgpu-8g', { provisioningModel: 'RESERVATION_BOUND' }),
        T,
        'instanceTerminationAction',
        '"DELETE"',
      ],
    ],
    passes: [
      [n2({ ...SPOT, ...STOPS }), {}],
      [n2({ maxRunSeconds: HOUR, ...STOPS }), {}],
      [n2({ terminationTime: '2030-01-31T22:00:00Z', ...STOPS }), {}],
      [on('a4-highgpu-8g', BOUND), T],
    ],
  },
  'gce/flex-start-duration': {
    fails: [8 * DAY, undefined].map((maxRunSeconds) => [
      n2({ ...FLEX, maxRunSeconds }),
      T,
      'maxRunDuration',
      '"168h"',
    ]),
    passes: [[on('a3-highgpu-8g', { ...FLEX, maxRunSeconds: 7 * DAY }), T]],
  },
  'gce/reservation-bound-series': {
    fails: [[n2(BOUND), T, 'provisioningModel', '"STANDARD"']],
    passes: [on('h4d-standard-192', BOUND), on('q9-standard-4', BOUND)].map((vm) => [vm, T]),
  },
  'gce/preemption-notice': {
    fails: [
      [n2({ ...SPOT, preemptionNoticeSeconds: 60 }), {}, 'preemptionNoticeDuration', '"2m"'],
      [n2({ preemptionNoticeSeconds: 120 }), {}, 'preemptionNoticeDuration', '"0s"'],
    ],
    passes: [0, 120].map((preemptionNoticeSeconds) => [n2({ ...SPOT, preemptionNoticeSeconds }), {}]),
  },
  'gce/max-run-duration': {
    fails: [
      [29, '"30s"'],
      [120 * DAY + 1, '"2880h"'],
    ].map(([maxRunSeconds, fix]) => [n2({ maxRunSeconds, ...STOPS }), {}, 'maxRunDuration', fix]),
    passes: [30, 120 * DAY].map((maxRunSeconds) => [n2({ maxRunSeconds, ...STOPS }), {}]),
  },
  'gce/termination-time': {
    fails: [
      [n2({ terminationTime: '2030-01-31 22:00' }), {}, 'terminationTime', 'T22:00:00Z'],
      [n2({ terminationTime: '2030-13-01T00:00:00Z' }), {}, 'terminationTime', 'T22:00:00Z'],
      [
        n2({ terminationTime: '2030-01-31T22:00:00Z', maxRunSeconds: HOUR }),
        {},
        'terminationTime',
        'maxRunDuration',
      ],
    ],
    passes: [[n2({ terminationTime: '2030-01-31T22:00:00.5+03:00', ...STOPS }), {}]],
  },
  'gce/time-limit-without-action': {
    fails: [[n2({ maxRunSeconds: HOUR }), {}, 'instanceTerminationAction', '"STOP"']],
    passes: [SPOT, STOPS].map((more) => [n2({ maxRunSeconds: HOUR, ...more }), {}]),
  },
  'gce/graceful-shutdown': {
    fails: [[n2({ gracefulShutdownSeconds: 6 * HOUR + 1 }), {}, 'gracefulShutdown', '"6h"']],
    passes: [1, 6 * HOUR].map((gracefulShutdownSeconds) => [n2({ gracefulShutdownSeconds }), {}]),
  },
  'gce/node-group-size': {
    fails: [[n2({ nodeGroup: { ...WITHIN, size: 1 } }), {}, 'initialSize', '2 nodes']],
    passes: [
      { ...WITHIN, size: 2 },
      { maintenancePolicy: 'DEFAULT', size: 1 },
    ].map((nodeGroup) => [n2({ nodeGroup }), {}]),
  },
  'gce/node-group-window': {
    fails: [
      [n2({ nodeGroup: { ...WITHIN, windowStartTime: '04:00' } }), {}, 'maintenanceWindow', 'Remove'],
      [n2({ nodeGroup: { windowStartTime: '05:00' } }), {}, 'maintenanceWindow', '"04:00"'],
    ],
    passes: [[n2({ nodeGroup: { maintenancePolicy: 'RESTART_IN_PLACE', windowStartTime: '20:00' } }), T]],
  },
  'gce/node-group-disputed': {
    fails: [[on('g2-standard-4', { nodeGroup: WITHIN }), T, 'nodeAffinities', '"RESTART_IN_PLACE"']],
    passes: [[n2({ nodeGroup: WITHIN }), T]],
  },
  'gce/unknown-machine-type': {
    fails: ['q9-standard-4', 'z3-highmem-999-highlssd'].map((type) => [
      on(type),
      {},
      'machineType',
      'spelling',
    ]),
    passes: ['f1-micro', 'custom-2-4096', 'n1-ultramem-40', 'n4a-standard-2'].map((type) => [on(type), {}]),
  },
  'gce/custom-memory': {
    fails: [
      [on('n2-custom-4-5000-ext'), {}, 'machineType', '"n2-custom-4-5120-ext"'],
      [on('custom-2-4000'), {}, 'machineType', '"custom-2-4096"'],
    ],
    passes: ['n2-custom-4-5120', 'e2-custom-micro-1024'].map((type) => [on(type), {}]),
  },
  'gce/not-on-s3ns': {
    fails: [
      [n2(S3NS), {}, 'machineType', 'C3'],
      [on('c3-standard-4', { ...S3NS, localSsds: 1 }), {}, 'scratchDisks', 'C3'],
      [on('c3-standard-4', { ...S3NS, preemptible: true }), {}, 'preemptible', 'C3'],
    ],
    passes: [
      [on('c3-standard-4', { ...S3NS, ...SPOT }), {}],
      [on('a3-edgegpu-8g-nolssd', S3NS), T],
    ],
  },
};

const cpu = (more = {}) => ({ platformId: 'standard-v3', ...more });
const gpu = (more = {}) => ({ platformId: 'gpu-standard-v3', gpus: 1, ...more });
const restart = (maintenanceGracePeriod) => ({ maintenancePolicy: 'RESTART', maintenanceGracePeriod });
const MIGRATE = { maintenancePolicy: 'MIGRATE' };

export const YANDEX_CASES = {
  'yandex/cannot-migrate': {
    fails: [
      gpu(),
      { platformId: 'standard-v3-t4' },
      { platformId: 'gpu-standard-v9' },
      { platformId: 'new-v1', gpus: 2 },
    ].map((vm) => [vm, MIGRATE, 'maintenancePolicy', '"RESTART"']),
    passes: [
      [cpu({ gpus: 0 }), MIGRATE],
      [gpu(), restart(30)],
      [gpu(), {}],
    ],
  },
  'yandex/grace-too-long': {
    fails: [
      [cpu(), restart(61), 'maintenanceGracePeriod', '"60s"'],
      [gpu(), restart(2 * HOUR), 'maintenanceGracePeriod', '"1h"'],
    ],
    passes: [
      [cpu(), restart(60)],
      [gpu(), restart(HOUR)],
      [{ platformId: 'standard-v3-t4i' }, restart(HOUR)],
    ],
  },
  'yandex/grace-too-short': {
    fails: [[cpu(), restart(0.5), 'maintenanceGracePeriod', '"1s"']],
    passes: [
      [cpu(), restart(0)],
      [cpu(), restart(1)],
    ],
  },
  'yandex/grace-without-policy': {
    fails: [
      [cpu(), { maintenanceGracePeriod: 30 }, 'maintenancePolicy', '"MIGRATE"'],
      [gpu(), { maintenanceGracePeriod: 30 }, 'maintenancePolicy', '"RESTART"'],
    ],
    passes: [
      [cpu(), {}],
      [cpu(), restart(30)],
    ],
  },
  'yandex/restart-without-grace': {
    fails: [[gpu(), restart(0), 'maintenanceGracePeriod', '"1h"']],
    passes: [
      [cpu(), MIGRATE],
      [cpu({ preemptible: true }), restart(0)],
    ],
  },
  'yandex/always-stops': {
    fails: [
      [cpu({ preemptible: true }), restart(0), 'maintenancePolicy', 'UNSPECIFIED'],
      [cpu({ pinnedToHost: true }), MIGRATE, 'maintenancePolicy', 'host group'],
    ],
    passes: [
      [cpu({ preemptible: true }), {}],
      [cpu({ pinnedToHost: false }), MIGRATE],
    ],
  },
  'yandex/local-disk-data-lost': {
    fails: [[cpu({ localDisks: 1 }), {}, 'localDisks', 'network disk']],
    passes: [[cpu({ localDisks: 0 }), {}]],
  },
  'yandex/unknown-platform': {
    fails: [
      [{ platformId: 'standard-v9' }, {}, 'platformId', 'spelling'],
      [gpu({ gpus: 3 }), {}, 'gpus', '1, 2, 4 or 8'],
    ],
    passes: [
      [gpu({ gpus: 8 }), {}],
      [{ platformId: 'highfreq-v4a', gpus: 0 }, {}],
    ],
  },
};
