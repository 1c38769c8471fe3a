import { both, CLOUDS, GCE, useStack } from './clouds';
import { after } from './face';

export function describeRefusals(face) {
  describe('a run is refused', () => {
    const world = useStack(face);
    const { addVms, apply, refused } = world;

    function expectCannotMigrate(errors, cloud) {
      const [type] = Object.values(cloud.gpu);
      expect(errors).toContain(face.spell(cloud.behaviour));
      expect(errors).toContain(`${type} has a GPU and cannot live-migrate.`);
      expect(errors).toContain(`Set it to "${cloud.restarting}".`);
      expect(errors).toContain(`${cloud.name}/cannot-migrate`);
    }

    // An engine may stop at the first resource that it refuses, so each cloud gets a run of its own.
    describe.each(CLOUDS)('on $name', (cloud) => {
      const { name } = cloud;

      test('at plan for a bad policy, on a VM that exists and on one about to be created', async () => {
        const ids = await addVms('trainer', ({ gpu }) => gpu);
        const existing = { policy: cloud.policy({ instance: ids[name], ...cloud.migrate }) };
        expectCannotMigrate(await refused('plan', existing), cloud);

        const planned = {
          [`${name}_vm`]: cloud.vm({ name: 'new', ...cloud.gpu }),
          policy: cloud.policy({ ...cloud.onVm, ...cloud.migrate }),
        };
        expectCannotMigrate(await refused('plan', planned), cloud);
      });

      test('at apply, before any write to the VM, if the bad value was unknown until then', async () => {
        const ids = await addVms('trainer', ({ gpu }) => gpu);
        const program = {
          first: cloud.vm({ name: 'first', ...cloud.plain }),
          policy: cloud.policy({ instance: ids[name], [cloud.behaviour]: after('first', 'MIGRATE') }),
        };
        expect(await world.stack.plan(program)).toMatchObject({ ok: true, errors: '' });
        const result = await world.stack.apply(program);
        expect(result.ok).toBe(false);
        expectCannotMigrate(result.errors.replace(/\s+/g, ' '), cloud);
        expect((await world.sim.writes()).filter(({ path }) => path.includes(ids[name]))).toEqual([]);
      });

      test('at plan for two policies on one VM', async () => {
        const ids = await addVms('web');
        const program = {
          one: cloud.policy({ instance: ids[name], ...cloud.restart }),
          two: cloud.policy({ instance: cloud.respellId(ids[name]), ...cloud.migrate }),
        };
        expect(await refused('plan', program)).toContain(`VM ${ids[name]} is already claimed`);
      });

      test('for a malformed id, a missing VM, no permission and no credentials', async () => {
        const ids = await addVms('web');
        const on = (instance) => ({ policy: cloud.policy({ instance, ...cloud.restart }) });
        expect(await refused('plan', on('My VM'))).toMatch(/"My VM" does not name a .* VM\. Give its id/);
        expect(await refused('apply', on(cloud.missingId))).toContain(
          `VM ${cloud.missingId} does not exist. Check the id`,
        );

        await world.sim.deny('*');
        expect(await refused('plan', on(ids[name]))).toMatch(/answered 403.*The account needs .*compute\./);

        world.stack.simulator = undefined;
        const requests = (await world.sim.requests()).length;
        expect(await refused('plan', on(ids[name]))).toMatch(
          /No .*credentials were found\..* set the simulator\./,
        );
        expect(await world.sim.requests()).toHaveLength(requests);
      });
    });

    test('with all its faults at once', async () => {
      const { gce } = await addVms('trainer', ({ gpu }) => gpu);
      const policy = GCE.policy({
        instance: gce,
        ...GCE.migrate,
        hostErrorTimeout: 100,
        allow: { 'gce/cannot-migrat': 'x' },
      });
      const errors = await refused('plan', { policy });
      expect(errors).toContain('Did you mean "gce/cannot-migrate"?');
      expect(errors).toContain('Set it to "90s".');
    });

    test('unless the rule is waived, which stays visible', async () => {
      const ids = await addVms('trainer', ({ gpu }) => gpu);
      const allow = ({ name }) => ({ [`${name}/cannot-migrate`]: 'agreed with support' });
      const program = both((cloud) => ({
        policy: cloud.policy({ instance: ids[cloud.name], ...cloud.migrate, allow: allow(cloud) }),
      }));
      const { ok, warnings } = await world.stack.plan(program);
      expect(ok).toBe(true);
      for (const { name } of CLOUDS) expect(warnings).toContain(`${name}/cannot-migrate`);
      expect(warnings).toContain('agreed with support');
    });

    test('on another backend than its state records, which is kept', async () => {
      const ids = await addVms('web');
      const program = both((cloud) => ({
        policy: cloud.policy({ instance: ids[cloud.name], ...cloud.restart }),
      }));
      await apply(program, { policy: 'create' });
      world.stack.simulator = undefined;
      expect(await refused('apply', program)).toContain(
        'but this run is set to the real cloud. Its state is kept.',
      );
      expect(Object.keys(world.stack.state()).sort()).toEqual(Object.keys(program));
    });

    test('for a simulated instance with no simulator, while a declared machine is judged offline', async () => {
      world.stack.simulator = undefined;
      expect(await refused('plan', { vm: GCE.vm({ name: 'web', ...GCE.plain }) })).toContain(
        'needs a simulator',
      );

      const program = both((cloud) => ({
        policy: cloud.policy({ instance: cloud.missingId, machine: cloud.gpu, ...cloud.restart }),
      }));
      const { ok, warnings } = await world.stack.plan(program);
      expect(ok).toBe(true);
      expect(warnings).toContain('hostward/judged-offline');
    });
  });
}
