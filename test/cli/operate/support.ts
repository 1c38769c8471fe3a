import { startCloud } from '../../../sdk/testing';
import { hostward } from '../../support/process';

/** A served simulator with these VMs for each test, and the command line set to it. */
export function useSimulator(...vms) {
  const world = {
    run: (...args) => hostward(args, { env: { HOSTWARD_SIMULATOR: world.cloud.url } }),
    async json(...args) {
      const { code, stdout } = await world.run(...args, '--format', 'json');
      return { code, ...JSON.parse(stdout) };
    },
    /** What a command says that must fail, and ask the cloud for no change. */
    async refused(...args) {
      const { code, stderr } = await world.run(...args);
      expect({ code, writes: await world.cloud.writes() }).toEqual({ code: 2, writes: [] });
      expect(stderr).not.toMatch(/\n\s+at /);
      return stderr;
    },
  };
  beforeEach(async () => {
    world.cloud = await startCloud({ serve: true });
    await world.cloud.addVms(...vms);
  });
  afterEach(() => world.cloud.close());
  return world;
}
