import { CATALOG } from '../../provider/policy/gce/catalog';
import { GCE } from '../../provider/policy/gce/model';
import { canSimulateMaintenance, canStartMaintenance, catalogRow } from '../../provider/policy/gce/traits';
import { risksMoreData } from '../../provider/policy/outcome';
import { YANDEX } from '../../provider/policy/yandex/model';

const gce = (machine, policy = {}) => GCE.outcome(machine, { ...GCE.defaultPolicy(machine), ...policy });
const yandex = (machine, policy = {}) =>
  YANDEX.outcome(machine, { ...YANDEX.defaultPolicy(machine), ...policy });
const T = { onHostMaintenance: 'TERMINATE' };

describe('Compute Engine', () => {
  test.each(CATALOG.map((row) => [row.label, row]))('the example of %s is in that row', (_, row) => {
    expect(catalogRow(row.example)).toBe(row);
  });

  // prettier-ignore
  test.each([
    // type                           action     notice days  local SSD      early  simulated
    ['e2-medium',                     'migrate', 60,    0,    'none',        false, true],
    ['custom-2-4096',                 'migrate', 60,    0,    'none',        false, true],
    ['c3-standard-4',                 'migrate', 60,    7,    'none',        false, true],
    ['c3-standard-176',               'migrate', 60,    7,    'none',        true,  true],
    ['c4-standard-8-lssd',            'migrate', 60,    7,    'kept',        true,  true],
    ['n1-ultramem-40',                'migrate', 60,    7,    'none',        true,  true],
    ['z3-highmem-88-standardlssd',    'migrate', 60,    7,    'kept',        true,  true],
    ['z3-highmem-88-highlssd',        'restart', 3600,  7,    'best-effort', true,  true],
    ['z3-highmem-192-highlssd-metal', 'restart', 3600,  90,   'best-effort', true,  true],
    ['h4d-standard-192',              'restart', 3600,  7,    'none',        true,  false],
    ['x4-megamem-960-metal',          'restart', 3600,  60,   'none',        false, true],
    ['c3-standard-192-metal',         'restart', 3600,  7,    'none',        true,  true],
    ['a4-highgpu-8g',                 'restart', 600,   90,   'lost',        true,  false],
    ['a3-highgpu-8g-nolssd',          'restart', 3600,  7,    'none',        true,  true],
    ['a2-highgpu-1g',                 'restart', 3600,  7,    'none',        false, true],
    ['g4-standard-384',               'restart', 3600,  30,   'none',        true,  true],
    ['ct6e-standard-4t',              'restart', 0,     0,    'none',        false, true],
  ])('%s at maintenance', (machineType, action, noticeSeconds, advanceNoticeDays, localSsd, early, simulated) => {
    const machine = { machineType };
    expect(gce(machine).maintenance).toMatchObject({ action, noticeSeconds, advanceNoticeDays, localSsd });
    expect([canStartMaintenance(machine), canSimulateMaintenance(machine)]).toEqual([early, simulated]);
  });

  const n2 = { machineType: 'n2-standard-4' };
  test.each([
    [
      'an attached GPU brings an hour of notice',
      { machineType: 'n1-standard-8', gpus: 1 },
      {},
      { noticeSeconds: 3600, advanceNoticeDays: 7, maxWaitSeconds: 3660 },
    ],
    [
      'a VM that chose to terminate is promised no notice',
      n2,
      T,
      { action: 'restart', noticeSeconds: 0, shutdownSeconds: 60 },
    ],
    ['and loses its local SSD data', { ...n2, localSsds: 1 }, T, { localSsd: 'lost' }],
    ['without automatic restart it stays stopped', n2, { ...T, automaticRestart: false }, { action: 'stop' }],
    [
      'a sole tenant gets no notice',
      { ...n2, soleTenant: true },
      {},
      { action: 'migrate', noticeSeconds: 0 },
    ],
    [
      'nor more days than its node is sure to last',
      { machineType: 'x4-megamem-960-metal', soleTenant: true },
      {},
      { advanceNoticeDays: 28 },
    ],
    [
      'a C3 that chose to terminate is still announced',
      { machineType: 'c3-standard-4' },
      T,
      { advanceNoticeDays: 7 },
    ],
    ['TDX is announced on any series', { ...n2, confidentialType: 'TDX' }, {}, { advanceNoticeDays: 7 }],
    ['SEV is not', { machineType: 'n2d-standard-2', confidentialType: 'SEV' }, T, { advanceNoticeDays: 0 }],
    [
      'unless its series is',
      { machineType: 'c3d-standard-4', confidentialType: 'SEV' },
      T,
      { advanceNoticeDays: 7 },
    ],
    [
      'an attached GPU does not change what a GPU machine is told',
      { machineType: 'a4-highgpu-8g', gpus: 8 },
      {},
      { noticeSeconds: 600 },
    ],
    [
      'a node that restarts in place is waited for, and keeps the data',
      {
        ...n2,
        localSsds: 1,
        localSsdRecoverySeconds: 60,
        nodeGroup: { maintenancePolicy: 'RESTART_IN_PLACE' },
      },
      {},
      { localSsd: 'best-effort', maxWaitSeconds: 3660 },
    ],
    [
      'a machine that the catalog lacks may migrate',
      { machineType: 'q9-standard-4' },
      {},
      { action: 'migrate' },
    ],
    [
      'or terminate',
      { machineType: 'q9-standard-4', localSsds: 1 },
      T,
      { action: 'restart', localSsd: 'lost' },
    ],
    [
      'Spot loses its local SSD data',
      { ...n2, provisioningModel: 'SPOT', localSsds: 1 },
      {},
      { action: 'stop', localSsd: 'lost' },
    ],
    ['Spot is preempted', { ...n2, preemptible: true }, {}, { action: 'stop', shutdownSeconds: 30 }],
    [
      'or deleted',
      { ...n2, provisioningModel: 'SPOT', instanceTerminationAction: 'DELETE' },
      {},
      { action: 'delete' },
    ],
    [
      'SEV-SNP gets an hour',
      { machineType: 'n2d-standard-2', confidentialType: 'SEV_SNP' },
      {},
      { noticeSeconds: 3600 },
    ],
    [
      'a large Z3 waits 6 hours for its data',
      { machineType: 'z3-highmem-88-highlssd' },
      {},
      { localSsdRecoverySeconds: 21600 },
    ],
  ])('%s', (_, machine, policy, expected) => {
    expect(gce(machine, policy).maintenance).toMatchObject(expected);
  });

  test.each([
    [n2, {}, { action: 'restart', maxWaitSeconds: 330, localSsd: 'none' }],
    [{ ...n2, localSsds: 1 }, { hostErrorTimeout: 90 }, { localSsd: 'best-effort', maxWaitSeconds: 3690 }],
    [{ ...n2, localSsds: 1, localSsdRecoverySeconds: 0 }, {}, { localSsd: 'lost' }],
    [{ ...n2, localSsds: 1 }, { automaticRestart: false }, { action: 'stop', localSsd: 'lost' }],
  ])('%j with %j at a host error', (machine, policy, expected) => {
    expect(gce(machine, policy).hostError).toMatchObject(expected);
  });

  test('says it in words', () => {
    expect(gce({ machineType: 'a2-highgpu-1g' }).summary).toBe(
      'At maintenance it restarts after 1h of notice (announced 7 days ahead). At a host error it restarts.',
    );
  });

  test.each([
    [n2, {}, 'migrates live after 60s of notice.'],
    [n2, T, 'restarts with no notice.'],
    [{ machineType: 'c3-standard-4' }, T, 'restarts as announced 7 days ahead.'],
  ])('says what notice %j with %j gets', (machine, policy, words) => {
    expect(gce(machine, policy).summary).toContain(`At maintenance it ${words}`);
  });

  test('starts maintenance early only with a whole host of attached GPUs, and never on an unknown machine', () => {
    const withT4 = (gpus) =>
      canStartMaintenance({ machineType: 'n1-standard-8', gpuType: 'nvidia-tesla-t4', gpus });
    expect([withT4(4), withT4(2)]).toEqual([true, false]);
    const unknown = { machineType: 'q9-standard-4' };
    expect([canStartMaintenance(unknown), canSimulateMaintenance(unknown)]).toEqual([false, true]);
  });

  test('tells a change that puts data at risk from one that spares it', () => {
    const [migrating, terminating] = [{}, T].map((policy) => gce({ ...n2, localSsds: 1 }, policy));
    expect([risksMoreData(migrating, terminating), risksMoreData(terminating, migrating)]).toEqual([
      true,
      false,
    ]);
  });
});

describe('Yandex Cloud', () => {
  const cpu = { platformId: 'standard-v3' };
  const gpu = { platformId: 'standard-v3-t4' };
  const policy = (maintenancePolicy, maintenanceGracePeriod) => ({
    maintenancePolicy,
    maintenanceGracePeriod,
  });

  test.each([
    [cpu, {}, 'migrate', 0, 0],
    [cpu, { maintenanceGracePeriod: 30 }, 'migrate', 0, 0],
    [cpu, policy('MIGRATE', 60), 'migrate', 60, 0],
    [cpu, policy('RESTART', 30), 'restart', 30, 0],
    [gpu, {}, 'restart', 0, 3],
    [gpu, policy('RESTART', 3600), 'restart', 3600, 0],
    [{ ...gpu, preemptible: true }, policy('RESTART', 60), 'stop', 0, 0],
    [{ ...cpu, pinnedToHost: true }, policy('MIGRATE', 60), 'stop', 60, 0],
  ])('%j with %j', (machine, given, action, noticeSeconds, advanceNoticeDays) => {
    const { maintenance, hostError } = yandex(machine, given);
    expect(maintenance).toMatchObject({ action, noticeSeconds, advanceNoticeDays });
    expect(hostError.noticeSeconds).toBe(0);
  });

  test('a host error restarts a VM, unless it always stops', () => {
    expect(yandex(cpu).hostError).toMatchObject({ action: 'restart', localSsd: 'none' });
    expect(yandex({ ...cpu, preemptible: true }).hostError.action).toBe('stop');
  });

  test('local disks are wiped', () => {
    expect(yandex({ ...cpu, localDisks: 1 }).maintenance).toMatchObject({ action: 'stop', localSsd: 'lost' });
  });
});
