/** The two clouds side by side: an engine's run is slow, so each program of the suite covers both. */
import { startCloud } from '../../../sdk/testing';
import { ref } from './face';

const declarations = (name) => ({
  name,
  policy: (args) => ({ type: `${name}.MaintenancePolicy`, args }),
  /** The arguments that tie a policy to the program's VM. */
  onVm: { instance: ref(`${name}_vm`, 'id'), machine: ref(`${name}_vm`, 'machine') },
});

export const GCE = {
  ...declarations('gce'),
  vm: (args) => ({
    type: 'gce.SimulatedInstance',
    args: { project: 'demo', zone: 'us-central1-a', ...args },
  }),
  fleet: (args) => ({ type: 'gce.FleetPolicy', args: { project: 'demo', ...args } }),
  plain: { machineType: 'n2-standard-4' },
  larger: { machineType: 'n2-standard-8' },
  gpu: { machineType: 'a2-highgpu-1g' },
  elsewhere: { zone: 'us-central1-b' },
  missingId: 'projects/demo/zones/us-central1-a/instances/missing',
  respellId: (id) => `https://www.googleapis.com/compute/v1/${id}`,
  behaviour: 'onHostMaintenance',
  restarting: 'TERMINATE',
  migrate: { onHostMaintenance: 'MIGRATE' },
  restart: { onHostMaintenance: 'TERMINATE', automaticRestart: true, hostErrorTimeout: '2m' },
  restartRespelt: { onHostMaintenance: 'terminate', automaticRestart: true, hostErrorTimeout: 120 },
  changed: { onHostMaintenance: 'MIGRATE', automaticRestart: false, hostErrorTimeout: '90s' },
  cleared: { onHostMaintenance: 'MIGRATE', automaticRestart: true, hostErrorTimeout: 'default' },
  timing: (value) => ({ hostErrorTimeout: value ?? '2m' }),
  timingRespelt: { hostErrorTimeout: '1m60s' },
  /** The policy as the cloud's API serves it, after each of the above. */
  served: {
    untouched: ['MIGRATE', true, undefined],
    restart: ['TERMINATE', true, 120],
    changed: ['MIGRATE', false, 90],
    restartOnly: ['TERMINATE', true, undefined],
  },
  policyIn: ({ scheduling: it }) => [it.onHostMaintenance, it.automaticRestart, it.hostErrorTimeoutSeconds],
  typeIn: ({ machineType }) => ({ machineType: machineType.split('/').at(-1) }),
};

export const YANDEX = {
  ...declarations('yandex'),
  vm: (args) => ({ type: 'yandex.SimulatedInstance', args: { folderId: 'demo', ...args } }),
  fleet: (args) => ({ type: 'yandex.FleetPolicy', args: { folderId: 'demo', ...args } }),
  plain: { platformId: 'standard-v2' },
  larger: { platformId: 'standard-v3' },
  gpu: { platformId: 'gpu-standard-v3' },
  elsewhere: { zoneId: 'ru-central1-b' },
  missingId: 'fhmmissing0000000000',
  respellId: (id) => ` ${id} `,
  behaviour: 'maintenancePolicy',
  restarting: 'RESTART',
  migrate: { maintenancePolicy: 'MIGRATE' },
  restart: { maintenancePolicy: 'RESTART', maintenanceGracePeriod: '60s' },
  restartRespelt: { maintenancePolicy: 'restart', maintenanceGracePeriod: '1m0s' },
  changed: { maintenancePolicy: 'MIGRATE', maintenanceGracePeriod: 30 },
  cleared: { maintenancePolicy: 'unspecified', maintenanceGracePeriod: 0 },
  timing: (value) => ({ maintenanceGracePeriod: value ?? '60s' }),
  timingRespelt: { maintenanceGracePeriod: 60 },
  served: {
    untouched: [undefined, undefined],
    restart: ['RESTART', '60s'],
    changed: ['MIGRATE', '30s'],
    restartOnly: ['RESTART', undefined],
  },
  policyIn: (instance) => [instance.maintenancePolicy, instance.maintenanceGracePeriod],
  typeIn: ({ platformId }) => ({ platformId }),
};

export const CLOUDS = [GCE, YANDEX];

/** What `make` gives for each cloud, with the cloud's name before each key. */
export function both(make) {
  return Object.fromEntries(
    CLOUDS.flatMap((cloud) =>
      Object.entries(make(cloud)).map(([key, value]) => [`${cloud.name}_${key}`, value]),
    ),
  );
}

/** A served simulator and an empty stack for each test, and assertions that ask the cloud's own API. */
export function useStack(face) {
  const world = {
    sim: undefined,
    stack: undefined,

    /** Adds a VM to each cloud, as someone else would. Resolves to their ids, by cloud. */
    async addVms(name, spec = (cloud) => cloud.plain) {
      const ids = await world.sim.addVms(...CLOUDS.map((cloud) => ({ name, ...spec(cloud) })));
      return { gce: ids[0], yandex: ids[1] };
    },

    idsOf: (resource) =>
      Object.fromEntries(CLOUDS.map(({ name }) => [name, world.stack.state()[`${name}_${resource}`].id])),

    async outside(ids, act) {
      for (const cloud of CLOUDS) await act(ids[cloud.name], cloud);
    },

    async expectPolicy(ids, which) {
      await world.outside(ids, async (id, cloud) => {
        expect(cloud.policyIn(await world.sim.read(id))).toEqual(cloud.served[which]);
      });
    },

    /** Applies, and expects these changes on each cloud. */
    async apply(program, changes) {
      const result = await world.stack.apply(program);
      expect(result).toMatchObject({ errors: '', ok: true });
      expect(result.changes).toEqual(both(() => changes));
      return result;
    },

    async expectEmptyPlan(program, options = {}) {
      const { ok, errors, changes } = await world.stack.plan(program, options);
      expect({ ok, errors, changes }).toEqual({ ok: true, errors: '', changes: {} });
    },

    /** Expects `work` to ask the cloud for no change. */
    async writingNothing(work) {
      const before = (await world.sim.writes()).length;
      const result = await work();
      expect((await world.sim.writes()).slice(before)).toEqual([]);
      return result;
    },

    /** The errors of a run that must fail and write nothing. */
    async refused(run, program) {
      const result = await world.writingNothing(() => world.stack[run](program));
      expect(result.ok).toBe(false);
      expect(result.errors).not.toMatch(/\n\s+at .*:\d+:\d+/);
      return result.errors.replace(/\s+/g, ' ');
    },
  };

  beforeEach(async () => {
    world.sim = await startCloud({ serve: true });
    world.stack = await face.open(world.sim.url);
  });
  afterEach(() => world.sim.close());
  return world;
}
