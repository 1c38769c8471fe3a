import { both, CLOUDS, useStack } from './clouds';

const vms = (args = (cloud) => cloud.plain) =>
  both((cloud) => ({ vm: cloud.vm({ name: 'web', ...args(cloud) }) }));

const withPolicies = (args, fields) => ({
  ...vms(args),
  ...both((cloud) => ({ policy: cloud.policy({ ...cloud.onVm, ...fields(cloud) }) })),
});

export function describeInstances(face) {
  describe('a simulated instance', () => {
    const world = useStack(face);
    const { apply, expectEmptyPlan, expectPolicy, idsOf, outside, refused, writingNothing } = world;

    const expectInstances = (ids, machine, labels) =>
      outside(ids, async (id, cloud) => {
        const instance = await world.sim.read(id);
        expect([instance.status, cloud.typeIn(instance), instance.labels]).toEqual([
          'RUNNING',
          cloud[machine],
          labels,
        ]);
      });

    test('is created, reshaped, relabelled, put right after drift and destroyed', async () => {
      await apply(vms(), { vm: 'create' });
      const ids = idsOf('vm');
      await expectInstances(ids, 'plain', undefined);
      await expectPolicy(ids, 'untouched');
      expect(world.stack.state()).toMatchObject({
        gce_vm: { machine: { machineType: 'n2-standard-4', instanceId: (await world.sim.read(ids.gce)).id } },
        yandex_vm: { machine: { platformId: 'standard-v2', id: ids.yandex } },
      });
      await expectEmptyPlan(vms(), { refresh: false });

      const larger = vms((cloud) => ({ ...cloud.larger, labels: { tier: 'web' } }));
      await apply(larger, { vm: 'update' });
      await expectInstances(ids, 'larger', { tier: 'web' });

      await outside(ids, (id) => world.sim.setLabels(id, { tier: 'other' }));
      await apply(larger, { vm: 'update' });
      await expectInstances(ids, 'larger', { tier: 'web' });

      await apply(vms(), { vm: 'update' });
      await expectInstances(ids, 'plain', undefined);
      await expectEmptyPlan(vms());

      expect(await world.stack.destroy()).toMatchObject({ ok: true });
      await outside(ids, (id) => expect(world.sim.read(id)).rejects.toThrow());
    });

    test('takes policy fields at creation only, and is made again once it was deleted outside', async () => {
      await apply(
        vms((cloud) => ({ ...cloud.plain, ...cloud.restart })),
        { vm: 'create' },
      );
      await expectPolicy(idsOf('vm'), 'restart');

      const changed = vms((cloud) => ({ ...cloud.plain, ...cloud.changed }));
      const { warnings } = await writingNothing(() => apply(changed, { vm: 'update' }));
      expect(warnings).toContain('hostward/creation-only');

      await outside(idsOf('vm'), (id) => world.sim.delete(id));
      await apply(changed, { vm: 'create' });
      await expectPolicy(idsOf('vm'), 'changed');
    });

    test('that is replaced gets its policy again in the same run', async () => {
      const restart = (cloud) => cloud.restart;
      await apply(withPolicies(undefined, restart), { vm: 'create', policy: 'create' });
      await expectEmptyPlan(withPolicies(undefined, restart));
      const before = world.stack.state();

      // Compute Engine's keeps its name and its id.
      const replaced = withPolicies(
        (cloud) => ({
          ...cloud.plain,
          ...(cloud.name === 'gce' ? { minCpuPlatform: 'Intel Ice Lake' } : cloud.elsewhere),
        }),
        restart,
      );
      await apply(replaced, { vm: 'replace', policy: 'replace' });
      await expectPolicy(idsOf('vm'), 'restart');
      for (const { name } of CLOUDS) {
        expect(world.stack.state()[`${name}_policy`].uniqueId).not.toBe(before[`${name}_policy`].uniqueId);
      }
      await expectEmptyPlan(replaced);
    });

    test('cannot get a GPU while it is set to migrate, and the steps that the plan names work', async () => {
      const [migrate, restart, gpu] = ['migrate', 'restart', 'gpu'].map((key) => (cloud) => cloud[key]);
      await apply(withPolicies(undefined, migrate), { vm: 'create', policy: 'create' });

      const errors = await refused('plan', withPolicies(gpu, restart));
      expect(errors).toContain('hostward/reshape-clash');
      expect(errors).toMatch(
        /first apply \w+ "(TERMINATE|RESTART|\w+_UNSPECIFIED)" on the present machine, then change the machine/,
      );

      await apply(withPolicies(undefined, restart), { policy: 'update' });
      await apply(withPolicies(gpu, restart), { vm: 'update', policy: 'update' });
      await expectInstances(idsOf('vm'), 'gpu', undefined);
      await expectEmptyPlan(withPolicies(gpu, restart));
    });

    test('is refused at plan if the cloud would refuse it', async () => {
      const errors = await refused(
        'plan',
        vms((cloud) => ({ ...cloud.gpu, ...cloud.migrate })),
      );
      expect(errors).toContain('has a GPU and cannot live-migrate.');
    });

    if (face.canImport)
      test('is imported with no change', async () => {
        const spec = (cloud) => ({ ...cloud.gpu, labels: { team: 'ml' } });
        const ids = await world.addVms('web', spec);
        const result = await writingNothing(() =>
          world.stack.import(
            vms(spec),
            both(({ name }) => ({ vm: ids[name] })),
          ),
        );
        expect(result).toMatchObject({ ok: true, errors: '' });
        expect(world.stack.state()).toMatchObject(
          both((cloud) => ({ vm: { id: ids[cloud.name], ...spec(cloud) } })),
        );
        await expectEmptyPlan(vms(spec));
      });
  });
}
