import { CAMEL_CASE } from '../../provider/policy/dialect';
import { CATALOG } from '../../provider/policy/gce/catalog';
import { UNKNOWN } from '../../provider/policy/unknown';
import { PLATFORMS } from '../../provider/policy/yandex/catalog';
import { GCE_RECOMMENDATION } from '../../provider/resources/recommendation';
import { gce, parseDuration, Refusal, yandex } from '../../sdk';
import { startCloud } from '../../sdk/testing';
import { check } from '../check/support';
import { snippets } from '../support/docs';
import { ROOT, run } from '../support/process';

const PREFERENCES = [undefined, 'migrate', 'restart'];

/** Every combination of one value for each option. */
const everyCombination = (options) =>
  Object.entries(options).reduce(
    (all, [name, values]) => all.flatMap((rest) => values.map((value) => ({ ...rest, [name]: value }))),
    [{}],
  );

const errorsIn = (type, inputs) =>
  check({ steps: [{ op: 'create', urn: 'vm', newState: { type, inputs } }] }).findings.filter(
    ({ severity, rule }) => severity === 'error' || rule === 'yandex/grace-never-settles',
  );

describe('whatever is recommended passes check and is accepted by the simulator', () => {
  let cloud;
  let count = 0;
  beforeAll(async () => (cloud = await startCloud({ logsRequests: false })));
  afterAll(() => cloud.close());

  const extras = (machineType) => [
    {},
    { localSsds: 1, localSsdRecoveryTimeout: '4h', hostErrorTimeout: '2m' },
    ...(machineType.startsWith('n2-')
      ? [{ gpus: 1 }, { confidentialType: 'SEV' }, { confidentialType: 'TDX' }]
      : []),
  ];

  test.each(CATALOG)('$label', async ({ example: machineType, allows, spot: spotOffer }) => {
    for (const { extra, ...intent } of everyCombination({
      prefer: PREFERENCES,
      spot: [false, true],
      extra: extras(machineType),
    })) {
      const recommend = () => gce.recommend({ machineType, ...intent, ...extra });
      if (intent.spot && spotOffer === 'no') {
        expect(recommend).toThrow('gce/spot-unavailable');
        continue;
      }
      const { settings, outcome, unmet } = recommend();
      const vm = {
        machineType,
        guestAccelerators: [{ type: 'nvidia-tesla-t4', count: extra.gpus ?? 0 }].filter(
          (cards) => cards.count,
        ),
        scratchDisks: Array(extra.localSsds ?? 0).fill({ interface: 'NVME' }),
        confidentialInstanceConfig: { confidentialInstanceType: extra.confidentialType },
        ...settings,
      };
      expect(errorsIn('gcp:compute/instance:Instance', vm)).toEqual([]);
      const { localSsdRecoveryTimeout, ...plain } = settings.scheduling;
      const { scheduling } = await cloud.read(await cloud.addVm({ name: `vm-${count++}`, ...vm }));
      expect(scheduling).toMatchObject(plain);
      expect(Number(scheduling.localSsdRecoveryTimeout?.seconds ?? 0)).toBe(
        localSsdRecoveryTimeout?.seconds ?? 0,
      );

      if (intent.prefer) expect(outcome.maintenance.action === intent.prefer).toBe(unmet === undefined);
      else if (!intent.spot && !extra.gpus && !extra.confidentialType)
        expect(plain.onHostMaintenance).toBe(allows[0]);
    }
  });

  test.each([...PLATFORMS.keys()])('%s', async (platformId) => {
    const options = {
      prefer: PREFERENCES,
      preemptible: [false, true],
      maintenanceGracePeriod: [undefined, 0, '30s', '10m', '24h', 'max'],
    };
    for (const intent of everyCombination(options)) {
      const { settings, outcome } = yandex.recommend({ platformId, ...intent });
      expect(errorsIn('yandex:index/computeInstance:ComputeInstance', { platformId, ...settings })).toEqual(
        [],
      );
      const created = await cloud.read(await cloud.addVm({ name: `vm-${count++}`, platformId, ...settings }));
      expect(parseDuration(created.maintenanceGracePeriod ?? 0)).toBe(outcome.maintenance.noticeSeconds);
    }
  });
});

test('a Yandex GPU VM restarts only if asked, and then with the longest grace', () => {
  const platformId = 'gpu-standard-v3';
  expect(yandex.recommend({ platformId, maintenanceGracePeriod: '1h' })).toMatchObject({
    settings: { maintenancePolicy: 'unspecified' },
    unmet: expect.stringContaining('"restart"'),
  });
  expect(yandex.recommend({ platformId, prefer: 'restart' }).settings.maintenanceGracePeriod).toBe('1h0m0s');
});

test.each([
  [{ machineType: 'n2-standard-4', prefers: 'restart' }, 'Did you mean "prefer"?'],
  [{ machineType: 'n2-standard-4', hostErrorTimeout: 100 }, 'steps of 30'],
  [{ machineType: 'e2-medium', gpus: 1 }, 'no value is legal'],
  [{}, 'machineType: It is required.'],
])('%j is refused', (options, message) => {
  expect(() => gce.recommend(options)).toThrow(Refusal);
  expect(() => gce.recommend(options)).toThrow(message);
});

test('assess gives findings, and an outcome only for a legal policy', () => {
  expect(gce.assess({ machineType: 'e2-medium', onHostMaintenance: 'TERMINATE' })).toEqual({
    findings: [expect.objectContaining({ rule: 'gce/must-migrate' })],
  });
  expect(yandex.assess({ platformId: 'standard-v3', maintenancePolicy: 'RESTART' })).toMatchObject({
    findings: [{ rule: 'yandex/restart-without-grace' }],
    outcome: { maintenance: { action: 'restart', noticeSeconds: 0 } },
  });
});

test('the data source waits for an unknown machine, and still checks the rest', () => {
  expect(GCE_RECOMMENDATION.read({ machineType: UNKNOWN, prefer: 'stay' }, CAMEL_CASE)).toMatchObject({
    findings: [{ attribute: 'prefer' }],
    state: { settings: UNKNOWN },
  });
});

test("the manual's program prints what the manual shows", async () => {
  const { stdout } = await run(process.execPath, ['-e', snippets('recommend.md', 'js')[0]], {
    cwd: `${ROOT}/examples`,
  });
  expect(JSON.parse(stdout)).toEqual(JSON.parse(snippets('recommend.md', 'json')[0]));
});
