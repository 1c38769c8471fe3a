import { countOf, recommend } from '../../provider/policy/advisor';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { GCE_ADVISOR } from '../../provider/policy/gce/advisor';
import { YANDEX_ADVISOR } from '../../provider/policy/yandex/advisor';

const answer = (advisor, options) => recommend(advisor, options, CAMEL_CASE).answer;

function notesOn(advisor, options) {
  const { machine, policy } = answer(advisor, options);
  return advisor.notes(machine, policy);
}

const containing = (parts) => parts.map((part) => expect.stringContaining(part));

test('a count is a whole number from 0 to 1000', () => {
  expect([0, 1000].map(countOf)).toEqual([0, 1000]);
  for (const value of [-1, 1.5, 1001, '1'])
    expect(() => countOf(value)).toThrow(`${value} is not a count. Give a whole number from 0 to 1000.`);
});

describe('advice for Compute Engine', () => {
  const n2 = { machineType: 'n2-standard-4' };

  test('spells out every setting that goes with Spot, and none that was not asked for', () => {
    const scheduling = (options) => answer(GCE_ADVISOR, options).settings.scheduling;
    expect(scheduling(n2)).toEqual({
      onHostMaintenance: 'MIGRATE',
      automaticRestart: true,
      preemptible: false,
      provisioningModel: 'STANDARD',
    });
    expect(scheduling({ ...n2, spot: true })).toMatchObject({ instanceTerminationAction: 'STOP' });
  });

  test('heeds local SSDs and the CPU platform', () => {
    const options = {
      machineType: 'n2d-standard-4',
      confidentialType: 'SEV',
      minCpuPlatform: 'AMD Milan',
      localSsds: 1,
    };
    expect(answer(GCE_ADVISOR, options).outcome.maintenance).toMatchObject({
      action: 'migrate',
      localSsd: 'kept',
    });
  });

  test('does not ask a machine that the catalog lacks to migrate', () => {
    expect(GCE_ADVISOR.resolve({ machineType: 'q9-standard-4' }, { prefer: 'migrate' })).toEqual({
      policy: {},
      unmet: 'q9-standard-4 is not in the catalog, so it is not known to live-migrate.',
    });
  });

  test.each([
    [n2, ['only if the VM has read']],
    [{ ...n2, spot: true }, []],
    [{ machineType: 'a4-highgpu-8g' }, ['must be written out', 'can be started early', 'cannot simulate']],
  ])('notes of %j what its outcome does not say', (options, parts) => {
    expect(notesOn(GCE_ADVISOR, options)).toEqual(containing(parts));
  });

  test('offers both behaviours', () => {
    expect(GCE_ADVISOR.choices(n2)).toEqual([
      { name: 'MIGRATE', policy: { onHostMaintenance: 'MIGRATE' } },
      { name: 'TERMINATE', policy: { onHostMaintenance: 'TERMINATE' } },
    ]);
  });
});

describe('advice for Yandex Cloud', () => {
  const [cpu, gpu] = [{ platformId: 'standard-v3' }, { platformId: 'standard-v3-t4' }];
  const grace = (maintenanceGracePeriod) => ({ maintenanceGracePeriod });

  test.each([
    [cpu, undefined],
    [gpu, undefined],
    [{ ...cpu, ...grace(60) }, undefined],
    [{ ...cpu, ...grace('max') }, undefined],
    [{ ...cpu, ...grace(61) }, 'standard-v3 can wait at most 60s.'],
    [{ ...gpu, ...grace(61) }, 'standard-v3-t4 has a GPU, so a grace period needs the preference "restart".'],
    [{ ...gpu, prefer: 'migrate' }, 'standard-v3-t4 has a GPU and cannot live-migrate.'],
    [
      { ...gpu, preemptible: true, ...grace(61) },
      'standard-v3-t4 is preemptible and stops at maintenance, whatever its policy.',
    ],
  ])('says of %j what is unmet: %s', (options, unmet) => {
    expect(answer(YANDEX_ADVISOR, options).unmet).toBe(unmet);
  });

  test('leaves out a grace period of zero, which the API refuses', () => {
    expect(answer(YANDEX_ADVISOR, gpu).settings).toEqual({
      maintenancePolicy: 'unspecified',
      schedulingPolicy: { preemptible: false },
    });
  });

  test.each([
    [cpu, ['at most 60s']],
    [{ ...cpu, preemptible: true }, []],
    [gpu, ['at most 1h', 'comes as an e-mail']],
    [{ ...gpu, prefer: 'restart' }, ['at most 1h', 'there is no e-mail']],
  ])('notes of %j what its outcome does not say', (options, parts) => {
    expect(notesOn(YANDEX_ADVISOR, options)).toEqual(containing(parts));
  });

  test('offers each policy with the longest grace that it can use', () => {
    const offered = YANDEX_ADVISOR.choices(gpu).map(({ name, policy }) => [
      name,
      policy.maintenanceGracePeriod,
    ]);
    expect(offered).toEqual([
      ['restart', 3600],
      ['migrate', 3600],
      ['unspecified', 0],
    ]);
  });

  test('spells a grace of "max" as that word', () => {
    expect(['max', 120].map(YANDEX_ADVISOR.model.intentFields.maintenanceGracePeriod.spell)).toEqual([
      'max',
      '2m',
    ]);
  });
});
