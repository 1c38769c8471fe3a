import fc from 'fast-check';
import { CAMEL_CASE, SNAKE_CASE } from '../../provider/policy/dialect';
import { formatFinding } from '../../provider/policy/finding';
import { GCE } from '../../provider/policy/gce/model';
import { judge } from '../../provider/policy/rule';
import { UNKNOWN } from '../../provider/policy/unknown';
import { YANDEX } from '../../provider/policy/yandex/model';
import { GCE_CASES, YANDEX_CASES } from './cases';

const judged = (model, machine, policy, dialect = CAMEL_CASE) =>
  judge(model.rules, machine, { ...model.omittedPolicy(machine), ...policy }, dialect);

describe.each([
  ['Compute Engine', GCE, GCE_CASES],
  ['Yandex Cloud', YANDEX, YANDEX_CASES],
])('%s', (_, model, cases) => {
  test('every rule has cases', () => {
    expect(Object.keys(cases).sort()).toEqual(model.rules.map(({ id }) => id).sort());
  });

  describe.each(Object.entries(cases))('%s', (id, { fails, passes }) => {
    test.each(fails)('refuses %j with %j', (machine, policy, attribute, fix) => {
      const finding = judged(model, machine, policy).findings.find(({ rule }) => rule === id);
      expect(finding).toMatchObject({ attribute, fix: expect.stringContaining(fix) });
      // A whole sentence, with no part missing.
      expect(finding.message).toMatch(/^\S.*\S\.$/);
      expect(finding.message).not.toMatch(/undefined| {2}/);
    });

    test.each(passes)('takes %j with %j', (machine, policy) => {
      const { findings, deferred } = judged(model, machine, policy);
      expect(findings.filter(({ rule, severity }) => rule === id || severity === 'error')).toEqual([]);
      expect(deferred).toEqual([]);
    });
  });

  test('hiding values can defer a finding, but never makes one or loses one', () => {
    const all = Object.values(cases).flatMap(({ fails, passes }) => [...fails, ...passes]);
    const property = fc.property(
      fc.constantFrom(...all),
      fc.infiniteStream(fc.boolean()),
      ([machine, given], coins) => {
        const policy = { ...model.omittedPolicy(machine), ...given };
        const hide = (values) =>
          Object.fromEntries(
            Object.entries(values).map(([name, value]) => [name, coins.next().value ? UNKNOWN : value]),
          );
        const whole = judged(model, machine, policy).findings.map(({ rule }) => rule);
        const partial = judge(model.rules, hide(machine), hide(policy), CAMEL_CASE);
        const found = partial.findings.map(({ rule }) => rule);
        expect(whole).toEqual(expect.arrayContaining(found));
        expect([...found, ...partial.deferred.map(({ id }) => id)]).toEqual(expect.arrayContaining(whole));
      },
    );
    fc.assert(property, { seed: 5, numRuns: 3000 });
  });
});

describe('while the machine is unknown', () => {
  const errorsOf = (...subject) =>
    judged(...subject)
      .findings.filter(({ severity }) => severity === 'error')
      .map(({ rule }) => rule);
  const yandex = { platformId: UNKNOWN, gpus: UNKNOWN };

  test('a grace period above an hour is already wrong, and a shorter one waits', () => {
    expect(errorsOf(YANDEX, yandex, { maintenanceGracePeriod: 3601 })).toEqual(['yandex/grace-too-long']);
    expect(errorsOf(YANDEX, yandex, { maintenanceGracePeriod: 3600 })).toEqual([]);
  });

  test('an attached GPU already rules out migration', () => {
    expect(errorsOf(GCE, { machineType: UNKNOWN, gpus: 1 }, {})).toEqual(['gce/cannot-migrate']);
    expect(errorsOf(GCE, { machineType: UNKNOWN }, {})).toEqual([]);
  });
});

test('a finding names the attribute, the machine, the reason, the fix and the rule', () => {
  expect(judged(GCE, { machineType: 'a2-highgpu-1g' }, {}, SNAKE_CASE).findings.map(formatFinding)).toEqual([
    'on_host_maintenance: a2-highgpu-1g has a GPU and cannot live-migrate. Set it to "TERMINATE". (gce/cannot-migrate)',
  ]);
});

test.each([
  [
    YANDEX,
    { platformId: 'standard-v3' },
    { maintenancePolicy: 'RESTART' },
    'standard-v3 has no grace period, so it restarts with no notice.',
  ],
  [
    YANDEX,
    { platformId: 'standard-v3-t4' },
    { maintenancePolicy: 'RESTART' },
    'so it restarts with no notice, e-mail or task.',
  ],
  [
    YANDEX,
    { platformId: 'standard-v3' },
    { maintenanceGracePeriod: 61 },
    'has no GPU and can wait at most 60s, not 61s. Set it to "60s".',
  ],
  [
    YANDEX,
    { platformId: UNKNOWN },
    { maintenanceGracePeriod: 7200 },
    'No VM can wait 2h: the limit is 60s, or 1h with a GPU. Set it to "60s".',
  ],
  [YANDEX, { platformId: UNKNOWN, gpus: 1 }, { maintenancePolicy: 'MIGRATE' }, 'This VM has a GPU'],
  [GCE, { machineType: 'n2-custom-16-4100' }, {}, 'Set it to "n2-custom-16-4352".'],
  [
    GCE,
    { machineType: 'c3-standard-4', zone: 'u-france-east1-a', confidentialType: 'TDX' },
    {},
    'confidentialInstanceConfig: S3NS is not known to offer Confidential VMs.',
  ],
  [
    GCE,
    { machineType: 'n2d-standard-4', confidentialType: 'SEV' },
    {},
    'is a Confidential VM with SEV that is not held to AMD Milan, and the cloud may refuse to let it live-migrate.',
  ],
  [GCE, { machineType: 'z3-highmem-88', gpus: 1 }, {}, 'z3-highmem-88 has a GPU and cannot live-migrate.'],
])('a finding gives the reason that applies: %#', (model, machine, policy, words) => {
  expect(judged(model, machine, policy).findings.map(formatFinding).join('\n')).toContain(words);
});

test('a machine that the catalog lacks is only warned of, whatever its options', () => {
  const machine = { machineType: 'q9-standard-4', localSsds: 1, preemptible: true };
  expect(judged(GCE, machine, {}).findings.map(({ rule }) => rule)).toEqual(['gce/unknown-machine-type']);
});

test('ids and severities stay as users know them', () => {
  const idsOf = (wanted) =>
    [...GCE.rules, ...YANDEX.rules]
      .filter(({ severity }) => severity === wanted)
      .map(({ id }) => id)
      .sort();
  expect(idsOf('error')).toEqual([
    'gce/cannot-migrate',
    'gce/custom-memory',
    'gce/flex-start-duration',
    'gce/graceful-shutdown',
    'gce/host-error-timeout',
    'gce/local-ssd-recovery-timeout',
    'gce/max-run-duration',
    'gce/must-migrate',
    'gce/node-group-size',
    'gce/node-group-window',
    'gce/preemption-notice',
    'gce/provisioning-model',
    'gce/reservation-bound-series',
    'gce/spot-cannot-restart',
    'gce/spot-unavailable',
    'gce/termination-action',
    'gce/termination-time',
    'yandex/cannot-migrate',
    'yandex/grace-too-long',
    'yandex/grace-too-short',
  ]);
  expect(idsOf('warning')).toEqual([
    'gce/disputed-behaviour',
    'gce/local-ssd-data-lost',
    'gce/node-group-disputed',
    'gce/not-on-s3ns',
    'gce/short-local-ssd-recovery',
    'gce/spot-unverified',
    'gce/time-limit-without-action',
    'gce/unknown-machine-type',
    'yandex/always-stops',
    'yandex/grace-without-policy',
    'yandex/local-disk-data-lost',
    'yandex/restart-without-grace',
    'yandex/unknown-platform',
  ]);
});
