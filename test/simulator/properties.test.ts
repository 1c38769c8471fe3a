import fc from 'fast-check';
import { HostwardError } from '../../provider/policy/errors';
import { CATALOG } from '../../provider/policy/gce/catalog';
import { PLATFORMS } from '../../provider/policy/yandex/catalog';
import { selectFields } from '../../provider/simulator/gce/fields';
import { parseGceFilter } from '../../provider/simulator/gce/filter';
import { parseYandexFilter } from '../../provider/simulator/yandex/filter';
import { startCloud } from '../../sdk/testing';
import { EVENT_KINDS } from '../../provider/simulator/control/contract';
import { DAY, INSTANCES, newCloud, onNodeGroup, ZONE } from './support';

const SEED = { seed: 20300101 };
const LONGEST_BOOT_SECONDS = 330;
const sometimes = (...values) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, fc.constantFrom(...values));

const GROUPS = ['DEFAULT', 'RESTART_IN_PLACE', 'MIGRATE_WITHIN_NODE_GROUP'];
const nodeGroups = GROUPS.map((maintenancePolicy, index) => ({ name: `g${index}`, maintenancePolicy }));

const gceVms = fc.record({
  machineType: fc.oneof(
    fc.constantFrom(...CATALOG.map(({ example }) => example)),
    fc.constantFrom('n2-standard-4', 'n1-standard-8', 'c3-standard-4'),
  ),
  scratchDisks: sometimes([{}]),
  guestAccelerators: sometimes([{ type: 'nvidia-tesla-t4', count: 4 }], []),
  confidentialInstanceConfig: sometimes(
    { confidentialInstanceType: 'TDX' },
    { confidentialInstanceType: 'SEV_SNP' },
    {},
  ),
  scheduling: sometimes(
    { provisioningModel: 'SPOT' },
    { provisioningModel: 'SPOT', instanceTerminationAction: 'DELETE' },
    { provisioningModel: 'SPOT', preemptionNoticeDuration: { seconds: 120 } },
    ...[0, 3600, 36_000].map((seconds) => ({ localSsdRecoveryTimeout: { seconds } })),
    ...nodeGroups.map(({ name }) => onNodeGroup(name)),
  ),
  onHostMaintenance: sometimes('MIGRATE', 'TERMINATE'),
  automaticRestart: sometimes(true, false),
  hostErrorTimeout: sometimes(90, 210, 330),
});

const yandexVms = fc.record({
  platformId: fc.constantFrom(...PLATFORMS.keys()),
  schedulingPolicy: sometimes({ preemptible: true }, {}),
  localDisks: sometimes([{}], []),
  placementPolicy: sometimes(
    ...['yc.hostId', 'yc.hostGroupId'].map((key) => ({ hostAffinityRules: [{ key, op: 'IN' }] })),
  ),
  maintenancePolicy: fc.constantFrom('RESTART', 'MIGRATE', 'unspecified'),
  maintenanceGracePeriod: fc.constantFrom(0, 1, 60, 3600),
});

const anyVm = fc.oneof({ arbitrary: gceVms, weight: 3 }, yandexVms);

/** A cloud with this VM. The run is skipped if the rules forbid it. */
async function legalCloud(spec, seed) {
  const cloud = await startCloud({ seed });
  await cloud.load({ nodeGroups, vms: [{ name: 'vm', ...spec }] }).catch((error) => {
    expect(error.message).toMatch(/\((gce|yandex)\/[-a-z]+\)/);
    fc.pre(false);
  });
  await cloud.markWatching('vm');
  return cloud;
}

test('for any machine, legal policy and event, the simulator does what outcome promised', async () => {
  const seen = new Set();
  const events = fc.constantFrom('maintenance', 'scheduled-maintenance', 'host-error', 'unresponsive');
  const property = fc.asyncProperty(anyVm, events, fc.nat(), async (spec, event, seed) => {
    const cloud = await legalCloud(spec, seed);
    const vm = await cloud.vm('vm');
    const isMaintenance = event.endsWith('maintenance');
    const promised = isMaintenance ? vm.outcome.maintenance : vm.outcome.hostError;

    // A sole-tenant VM may have had its node's next maintenance announced already.
    fc.pre(event !== 'scheduled-maintenance' || !vm.upcoming);
    const fired = await cloud.fire('vm', event);
    let { happened, now } = fired;
    if (event === 'scheduled-maintenance') {
      const { upcoming } = await cloud.vm('vm');
      expect(upcoming ? (Date.parse(upcoming) - Date.parse(now)) / 1000 / DAY : 0).toBe(
        promised.advanceNoticeDays,
      );
      ({ happened, now } = await cloud.advance((Date.parse(fired.nextChange) - Date.parse(now)) / 1000));
    }
    const entries = [...happened, ...(await cloud.advance('8d')).happened].filter(
      ({ kind }) => kind !== 'announced',
    );
    const at = (...kinds) => {
      const entry = entries.find(({ kind }) => kinds.includes(kind));
      return entry && (Date.parse(entry.time) - Date.parse(now)) / 1000;
    };

    const { phase } = entries.at(-1);
    const action =
      { deleted: 'delete', running: at('migrated') === undefined ? 'restart' : 'migrate' }[phase] ?? 'stop';
    expect(action).toBe(promised.action);
    const down = at('terminated', 'preempted');
    if (isMaintenance) {
      expect(at('migrating', 'power-off') ?? down).toBe(promised.noticeSeconds);
      expect(at('notice')).toBe(promised.noticeSeconds > 0 ? 0 : undefined);
      expect(down).toBe(action === 'migrate' ? undefined : promised.noticeSeconds + promised.shutdownSeconds);
    }
    const end = at('migrating', 'restarted') ?? down ?? at('host-error');
    expect(end).toBeLessThanOrEqual(
      promised.maxWaitSeconds + (action === 'restart' ? LONGEST_BOOT_SECONDS : 0),
    );
    const fates = entries
      .filter(({ kind }) => kind.startsWith('local-ssd-'))
      .map(({ kind }) => kind.slice(-4));
    expect(
      { none: [[]], kept: [['kept']], lost: [['lost']], 'best-effort': [['kept'], ['lost']] }[
        promised.localSsd
      ],
    ).toContainEqual(fates);
    seen.add(`${vm.cloud} ${action}`).add(`${promised.localSsd} ${fates}`);
  });
  await fc.assert(property, { ...SEED, numRuns: 1000 });
  // Four actions on Compute Engine, three on Yandex Cloud, and five ends for local SSD data.
  expect(seen.size).toBe(12);
});

test('the same commands give the same history, however the clock is stepped and whatever other VMs do', async () => {
  const commands = fc.array(
    fc.tuple(fc.constantFrom(...EVENT_KINDS, 'start', 'stop'), fc.constantFrom(0, 30, 4000, 20 * DAY)),
    { maxLength: 8 },
  );
  async function history(spec, script, steps) {
    const cloud = await legalCloud(spec, 7);
    if (steps > 1) await cloud.addVms({ name: 'other', machineType: 'a2-highgpu-1g', zone: 'us-east1-b' });
    for (const [command, seconds] of script) {
      if (EVENT_KINDS.includes(command)) await cloud.fireAll(command);
      else
        await cloud[command]('vm').catch((error) =>
          expect(error.message).toMatch(/is (shutting )?down|has no VM/),
        );
      for (let step = 0; step < steps; step++) await cloud.advance(seconds / steps);
    }
    return cloud.timeline('vm').catch((error) => error.message);
  }
  const property = fc.asyncProperty(anyVm, commands, async (spec, script) => {
    expect(await history(spec, script, 4)).toEqual(await history(spec, script, 1));
  });
  await fc.assert(property, { ...SEED, numRuns: 100 });
});

describe('fuzzing', () => {
  const WORDS = [
    'name',
    'labels.a',
    'status',
    '(',
    ')',
    '=',
    '!=',
    '<=',
    ':',
    '*',
    'eq',
    'ne',
    'AND',
    'OR',
    'IN',
    'NOT',
    ',',
    '/',
    '"a"',
    "'b'",
    '"',
    '\\',
    'a',
    '(a+)+$',
    '__proto__',
    'constructor',
  ];
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.array(fc.constantFrom(...WORDS), { maxLength: 7 }).map((words) => words.join(' ')),
  );
  const item = { name: `${'a'.repeat(60)}-`, status: 'RUNNING', labels: { a: 'b' } };

  test.each([
    ['a Compute Engine filter', (text) => parseGceFilter(text, Object.keys(item))(item)],
    ['a Yandex Cloud filter', (text) => parseYandexFilter(text, { name: ({ name }) => name })(item)],
    ['a field selection', (text) => selectFields(item, text)],
  ])('any text is %s or a clear refusal', (_title, use) => {
    const property = fc.property(
      fc.constantFrom('', 'name = ', 'name eq ', 'name IN ('),
      texts,
      (start, rest) => {
        try {
          use(start + rest);
        } catch (error) {
          if (!(error instanceof HostwardError)) throw error;
        }
      },
    );
    fc.assert(property, { ...SEED, numRuns: 2000 });
  });

  test('any body gets an answer that is not a server error', async () => {
    const cloud = await newCloud({ logsRequests: false });
    const [, db] = await cloud.addVms(
      { name: 'vm', machineType: 'n2-standard-4' },
      { name: 'db', platformId: 'standard-v3' },
    );
    const routes = [
      ...['setScheduling', 'setLabels', 'setMetadata', 'setMachineType'].map((name) => [
        'POST',
        `${ZONE}/instances/vm/${name}`,
      ]),
      ...[`${ZONE}/instances`, INSTANCES, '/sim/events', '/sim/advance', '/v2/entries:list'].map((path) => [
        'POST',
        path,
      ]),
      ['PATCH', `${INSTANCES}/${db}`],
    ];
    const names = fc.constantFrom(
      ...'name labels metadata scheduling machineType platformId count zone project folderId updateMask nodeAffinities maxRunDuration maintenanceGracePeriod hostErrorTimeout vm kind duration size items'.split(
        ' ',
      ),
    );
    const objects = fc.dictionary(names, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
    const fleets = fc.tuple(
      fc.constantFrom({ machineType: 'e2-medium' }, { platformId: 'amd-v1' }),
      objects,
      fc.nat(),
    );
    const calls = fc.oneof(
      fc.tuple(fc.constantFrom(...routes), fc.oneof(objects, fc.jsonValue())),
      fleets.map(([machine, rest, number]) => [
        ['POST', '/sim/vms'],
        { vms: [{ name: `vm-${number}`, ...machine, ...rest }] },
      ]),
      objects.map((group) => [['POST', '/sim/vms'], { nodeGroups: [{ name: 'g', ...group }] }]),
    );
    const property = fc.asyncProperty(calls, async ([[method, url], body]) => {
      const reply = await cloud.send({ method, url, body: JSON.stringify(body) });
      if (reply.status >= 500) throw new Error(reply.body);
    });
    await fc.assert(property, { ...SEED, numRuns: 1500 });
  });
});
