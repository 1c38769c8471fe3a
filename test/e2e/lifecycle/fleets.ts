import { both, CLOUDS, GCE, useStack } from './clouds';

const labels = { tier: 'web' };
const labelled = (machine) => (cloud) => ({ ...cloud[machine], labels });
const restart = (cloud) => ({ prefer: 'restart', ...cloud.timing() });

const fleets = (args = restart, name = 'fleet') =>
  both((cloud) => ({ [name]: cloud.fleet({ labels, ...args(cloud) }) }));

export function describeFleets(face) {
  describe('a fleet policy', () => {
    const world = useStack(face);
    const { addVms, apply, expectEmptyPlan, expectPolicy, outside, refused, writingNothing } = world;

    const memberNames = (cloud) =>
      Object.keys(world.stack.state()[`${cloud.name}_fleet`].members)
        .map((key) => key.split(' ')[0])
        .sort();

    test('sets, respells, changes and drops its intent, on the VMs that it selects and no other', async () => {
      const web = await addVms('web', labelled('plain'));
      const other = await addVms('other');
      await apply(fleets(), { fleet: 'create' });
      await expectPolicy(web, 'restart');
      await expectPolicy(other, 'untouched');
      expect(world.stack.state()).toMatchObject(
        both(() => ({ fleet: { id: 'demo/tier=web', memberCount: 1 } })),
      );
      await expectEmptyPlan(fleets(), { refresh: false });
      await expectEmptyPlan(fleets((cloud) => ({ prefer: 'RESTART', ...cloud.timingRespelt })));

      await apply(
        fleets(() => ({ prefer: 'restart' })),
        { fleet: 'update' },
      );
      await expectPolicy(web, 'restartOnly');

      const trainer = await addVms('trainer', labelled('gpu'));
      const before = await world.sim.read(trainer.gce);
      const { warnings } = await apply(
        fleets(() => ({ prefer: 'migrate' })),
        { fleet: 'update' },
      );
      expect(warnings.replace(/\s+/g, ' ')).toMatch(
        /a2-highgpu-1g has a GPU and cannot live-migrate\. 1 VM: trainer/,
      );
      expect(await world.sim.read(trainer.gce)).toEqual(before);
      await outside(web, async (id, cloud) =>
        expect(cloud.policyIn(await world.sim.read(id))[0]).toBe('MIGRATE'),
      );
      await expectEmptyPlan(fleets(() => ({ prefer: 'migrate' })));
    });

    test('takes in a VM that joins, puts drift right, and lets go unwritten of one that leaves or is deleted', async () => {
      const [drifting, leaving, deleted] = [
        await addVms('drifting', labelled('plain')),
        await addVms('leaving', labelled('plain')),
        await addVms('deleted', labelled('plain')),
      ];
      await apply(fleets(), { fleet: 'create' });

      const joining = await addVms('joining', labelled('plain'));
      await outside(drifting, (id, cloud) => world.sim.change(id, cloud.migrate));
      await outside(leaving, (id) => world.sim.setLabels(id, {}));
      await outside(leaving, (id, cloud) => world.sim.change(id, cloud.changed));
      await outside(deleted, (id) => world.sim.delete(id));
      await apply(fleets(), { fleet: 'update' });

      await expectPolicy(joining, 'restart');
      await expectPolicy(drifting, 'restart');
      await expectPolicy(leaving, 'changed');
      for (const cloud of CLOUDS) expect(memberNames(cloud)).toEqual(['drifting', 'joining']);
      await expectEmptyPlan(fleets());
    });

    test('hands a VM to a policy of its own in one apply, and is renamed and destroyed with no write', async () => {
      const web = await addVms('web', labelled('plain'));
      const special = await addVms('special', labelled('plain'));
      await apply(fleets(), { fleet: 'create' });

      const own = both((cloud) => ({
        policy: cloud.policy({ instance: special[cloud.name], ...cloud.changed }),
      }));
      expect(await refused('plan', { ...fleets(), ...own })).toContain('hostward/two-owners');

      const excluding = (cloud) => ({ ...restart(cloud), exclude: ['special'] });
      await apply({ ...fleets(excluding), ...own }, { fleet: 'update', policy: 'create' });
      await writingNothing(() =>
        apply({ ...fleets(excluding, 'renamed'), ...own }, { fleet: 'delete', renamed: 'create' }),
      );
      expect(await writingNothing(() => world.stack.destroy())).toMatchObject({ ok: true });
      await expectPolicy(web, 'restart');
      await expectPolicy(special, 'changed');
    });

    test('does the rest when some VMs fail, names them, and finishes on the next run', async () => {
      const ids = await world.sim.addVms({ name: 'web', count: 8, ...GCE.plain, labels });
      const { gce_fleet } = fleets();
      const undone = async () =>
        (await Promise.all(ids.map((id) => world.sim.read(id)))).filter(
          (vm) => GCE.policyIn(vm)[0] === 'MIGRATE',
        );

      await world.sim.setFaults({ failedOperationRate: 0.5 });
      const { ok, errors } = await world.stack.apply({ gce_fleet });
      const failed = await undone();
      expect(ok).toBe(false);
      expect(failed.length).toBeGreaterThan(0);
      expect(failed.length).toBeLessThan(ids.length);
      expect(errors).toContain(`${failed.length} of the 8 VMs`);
      for (const { name } of failed) expect(errors).toContain(name);

      await world.sim.setFaults();
      expect(await world.stack.apply({ gce_fleet })).toMatchObject({ ok: true, errors: '' });
      expect(await undone()).toEqual([]);
      await expectEmptyPlan({ gce_fleet });
    });

    test('selects everything only when told so outright, and warns when it selects nothing', async () => {
      await addVms('web');
      expect(await refused('plan', { fleet: GCE.fleet({ labels: {}, prefer: 'restart' }) })).toContain(
        'set "all" to true',
      );
      expect((await world.stack.plan(fleets())).warnings).toContain('hostward/empty-fleet');
    });

    test('takes the VMs that the same run creates', async () => {
      const program = both((cloud) => ({
        vm: cloud.vm({ name: 'web', ...cloud.plain }),
        fleet: { ...cloud.fleet({ all: true, ...restart(cloud) }), dependsOn: [`${cloud.name}_vm`] },
      }));
      await apply(program, { vm: 'create', fleet: 'create' });
      await expectPolicy(world.idsOf('vm'), 'restart');
    });

    if (face.canImport)
      test('is imported by its selection', async () => {
        await addVms('web', labelled('plain'));
        const program = fleets(() => ({}));
        const result = await writingNothing(() =>
          world.stack.import(
            program,
            both(() => ({ fleet: 'demo/tier=web' })),
          ),
        );
        expect(result).toMatchObject({ ok: true, errors: '' });
        for (const cloud of CLOUDS) expect(memberNames(cloud)).toEqual(['web']);
        await expectEmptyPlan(program);
      });
  });
}
