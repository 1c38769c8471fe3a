import { both, CLOUDS, useStack } from './clouds';

const policyOn = (ids, fields = (cloud) => cloud.restart, name = 'policy') =>
  both((cloud) => ({ [name]: cloud.policy({ instance: ids[cloud.name], ...fields(cloud) }) }));

export function describePolicies(face) {
  describe('a maintenance policy', () => {
    const world = useStack(face);
    const { addVms, apply, expectEmptyPlan, expectPolicy, outside, writingNothing } = world;

    test('with no field writes nothing, and gives every output', async () => {
      const ids = await addVms('web');
      const program = policyOn(ids, () => ({}));
      await writingNothing(() => apply(program, { policy: 'create' }));

      const { gce_policy: gce, yandex_policy: yandex } = world.stack.state();
      const backend = `simulator:${world.sim.url}`;
      expect(gce).toMatchObject({
        id: ids.gce,
        uniqueId: (await world.sim.read(ids.gce)).id,
        backend,
        effective: { onHostMaintenance: 'MIGRATE', automaticRestart: true, hostErrorTimeout: 'default' },
        outcome: {
          maintenance: { action: 'migrate', noticeSeconds: 60 },
          hostError: { maxWaitSeconds: 330 },
        },
      });
      expect(yandex).toMatchObject({
        id: ids.yandex,
        uniqueId: ids.yandex,
        backend,
        effective: { maintenancePolicy: 'MAINTENANCE_POLICY_UNSPECIFIED', maintenanceGracePeriod: '0s' },
        outcome: { maintenance: { action: 'migrate', noticeSeconds: 0 }, hostError: { action: 'restart' } },
      });
      await expectEmptyPlan(program, { refresh: false });
    });

    test('sets, changes, clears and drops each field, and takes another spelling for no change', async () => {
      const ids = await addVms('web');
      await apply(policyOn(ids), { policy: 'create' });
      await expectPolicy(ids, 'restart');
      await expectEmptyPlan(
        policyOn(ids, (cloud) => ({ ...cloud.restartRespelt, instance: cloud.respellId(ids[cloud.name]) })),
      );

      const steps = [
        [(cloud) => cloud.cleared, 'untouched'],
        [(cloud) => cloud.changed, 'changed'],
        [() => ({}), 'untouched'],
      ];
      for (const [fields, served] of steps) {
        await apply(policyOn(ids, fields), { policy: 'update' });
        await expectPolicy(ids, served);
        await expectEmptyPlan(policyOn(ids, fields));
      }
    });

    test('shows drift and puts it right, but leaves alone a field that it was not given', async () => {
      const ids = await addVms('web');
      const program = policyOn(ids, (cloud) => ({ [cloud.behaviour]: cloud.restarting }));
      await apply(program, { policy: 'create' });
      await outside(ids, (id, cloud) => world.sim.change(id, { ...cloud.migrate, ...cloud.timing() }));

      const plan = await writingNothing(() => world.stack.plan(program));
      expect(plan.changes).toEqual(both(() => ({ policy: 'update' })));
      await apply(program, { policy: 'update' });
      await expectPolicy(ids, 'restart');
    });

    test('reaches a VM that was made again under its name, and leaves state quietly when the VM is gone', async () => {
      const ids = await addVms('web');
      const { gce_policy, yandex_policy } = policyOn(ids);
      await apply({ gce_policy, yandex_policy }, { policy: 'create' });
      await outside(ids, (id) => world.sim.delete(id));
      const remade = await world.sim.addVm({ name: 'web', ...CLOUDS[0].plain });

      const result = await world.stack.apply({ gce_policy });
      expect(result).toMatchObject({ ok: true, errors: '' });
      expect(result.changes).toEqual({ gce_policy: 'update' });
      expect(CLOUDS[0].policyIn(await world.sim.read(remade))).toEqual(CLOUDS[0].served.restart);
      expect(Object.keys(world.stack.state())).toEqual(['gce_policy']);
    });

    test('is renamed, moved to another VM and destroyed with the first VM left as it was', async () => {
      const ids = await addVms('web', (cloud) => ({
        ...cloud.plain,
        labels: { tier: 'web' },
        metadata: { a: 'b' },
      }));
      await apply(policyOn(ids), { policy: 'create' });
      await writingNothing(() =>
        apply(policyOn(ids, undefined, 'renamed'), { policy: 'delete', renamed: 'create' }),
      );

      const others = await addVms('other');
      await apply(policyOn(others, undefined, 'renamed'), { renamed: 'replace' });
      expect(await writingNothing(() => world.stack.destroy())).toMatchObject({ ok: true });
      expect(world.stack.state()).toEqual({});

      await expectPolicy(others, 'restart');
      await expectPolicy(ids, 'restart');
      await outside(ids, async (id) => {
        const instance = await world.sim.read(id);
        expect(instance).toMatchObject({ status: 'RUNNING', labels: { tier: 'web' } });
        expect(JSON.stringify(instance.metadata)).toContain('"b"');
      });
    });

    if (face.canImport)
      test('is imported as it would have been created', async () => {
        const ids = await addVms('web');
        const program = policyOn(ids);
        await apply(program, { policy: 'create' });

        const created = world.stack.state();
        world.stack = await face.open(world.sim.url);
        const imported = await writingNothing(() =>
          world.stack.import(
            program,
            both(({ name }) => ({ policy: ids[name] })),
          ),
        );
        expect(imported).toMatchObject({ ok: true, errors: '' });
        expect(world.stack.state()).toEqual(created);
        await expectEmptyPlan(program);
      });
  });
}
