import { Backend } from '../../provider/backend';
import { CAMEL_CASE } from '../../provider/policy/dialect';
import { formatFinding } from '../../provider/policy/finding';
import { resourceNamed } from '../../provider/resources/resources';
import { Session } from '../../provider/resources/session';
import { startCloud } from '../../sdk/testing';
import { GCE, YANDEX } from '../e2e/lifecycle/clouds';
import { DirectStack } from '../support/direct-stack';

/** Never dialled: the transport answers for it. */
const SIMULATOR = 'http://127.0.0.1:1';

export const N2 = GCE.plain;
export const SSD = { machineType: 'c3-standard-4-lssd' };
export const TIME_LIMITED = {
  ...N2,
  scheduling: { maxRunDuration: { seconds: 86_400 }, instanceTerminationAction: 'STOP' },
};
export const IN_GROUP = {
  ...N2,
  metadata: { 'created-by': 'projects/1/zones/us-central1-a/instanceGroupManagers/pool' },
};

export const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
export const said = ({ findings }) => findings.map(formatFinding);

/** A cloud in memory and an empty stack for each test. */
export function useCloud(likeTerraform = true) {
  const world = {
    sim: undefined,
    stack: undefined,
    /** Requests for which it answers true are denied. */
    denies: undefined,

    transport: (request) =>
      world.denies?.(request)
        ? Promise.resolve({ status: 403, body: '{"code":7,"message":"No","error":{"message":"No"}}' })
        : world.sim.send(request),

    session: (dialect = CAMEL_CASE) =>
      new Session({ backend: new Backend({ simulator: SIMULATOR, transport: world.transport }), dialect }),

    add: (name, spec = N2) => world.sim.addVm({ name, ...spec }),

    /** As a fleet names the VM. */
    async labelOf(id) {
      const vm = await world.sim.read(id);
      return `${vm.name} (${vm.id})`;
    },

    async policyOf(id) {
      return (id.includes('/') ? GCE : YANDEX).policyIn(await world.sim.read(id));
    },

    plan: (program, options = {}) => world.stack.plan(program, options),

    /** Expects it to succeed. */
    async apply(program, options = {}) {
      const result = await world.stack.apply(program, options);
      expect(result).toMatchObject({ ok: true, errors: '' });
      return result;
    },

    /** Plans one declaration through the contract, which takes unknowns. */
    planOne: ({ type, args }, request = {}, session = world.session()) =>
      resourceNamed(type).plan(session, { config: args, owner: 'it', ...request }),

    applyOne: ({ type, args }, prior = undefined) =>
      resourceNamed(type).apply(world.session(), { config: args, prior }),

    priorOf: (name) => world.stack.resources[name].snapshot,
  };

  beforeEach(async () => {
    world.sim = await startCloud();
    world.denies = undefined;
    world.stack = new DirectStack(SIMULATOR, { likeTerraform, transport: world.transport });
  });
  return world;
}

/** The same tests in both of the stack's modes. `tests` is given the world. */
export function describeModes(title, tests) {
  describe(`${title}, driven like Terraform`, () => tests(useCloud(true)));
  describe(`${title}, driven like Pulumi`, () => tests(useCloud(false)));
}
