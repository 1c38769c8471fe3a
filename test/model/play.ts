/** Plays one sequence against a cloud in memory, and throws at the first invariant that breaks. */
import assert from 'node:assert/strict';
import { startCloud } from '../../sdk/testing';
import { DirectStack } from '../support/direct-stack';
import { Oracle } from './oracle';
import { Outside } from './outside';
import { Program } from './program';

const FAULTS = {
  flaky: { faults: { rateLimitRate: 0.1, serverErrorRate: 0.1, dropRate: 0.2 } },
  failing: { faults: { failedOperationRate: 0.5 } },
  denied: { denied: ['writes'] },
};

/** A process that dies at one of its writes: from then on, no request leaves it and no reply reaches it. */
function mortal(send, { write, at }) {
  let [writes, isDead, die] = [0, false, undefined];
  const death = new Promise((resolve) => (die = resolve));
  const never = new Promise(() => undefined);
  async function transport(request) {
    if (isDead) return never;
    if (request.method === 'GET' || writes++ < write) return send(request);
    isDead = true;
    if (at === 'after') await send(request);
    die({ ok: false, killed: true });
    return never;
  }
  return { transport, death };
}

class Play {
  constructor(cloud, sim, likeTerraform, count) {
    Object.assign(this, { sim, count });
    this.stack = new DirectStack('http://127.0.0.1:1', { likeTerraform, transport: sim.send });
    this.outside = new Outside(cloud, sim);
    this.program = new Program(cloud);
    this.oracle = new Oracle(cloud);
  }

  async take(step) {
    this.count(step.do);
    if (step.do === 'destroy') this.program.resources = [];
    if (step.do === 'apply' || step.do === 'destroy') await this.#apply(step);
    else if (!this.program.edit(step)) await this.outside.take(step);
  }

  /** Once faults end, and the user has removed what cannot work, one apply must do. */
  async settle() {
    const vms = await this.outside.vms();
    this.program.resources = this.program.resources.filter((each) => this.oracle.refuses(each, vms) === 'no');
    assert(await this.#apply({}));
  }

  /** Resolves to whether it converged. */
  async #apply({ stale, fault, kill, meanwhile }) {
    const { sim, outside, oracle, count } = this;
    const { resources } = this.program;
    const planned = await outside.vms();
    let before = planned;
    const options = {
      refresh: !stale,
      async meanwhile() {
        if (!meanwhile) return;
        await outside.take(meanwhile);
        before = await outside.vms();
      },
    };

    if (fault) await sim.configure(FAULTS[fault]);
    const result = await this.#run(this.program.declarations(outside.ids, planned), options, kill);
    if (fault) await sim.configure({ faults: {}, denied: [] });

    const writes = await sim.writes();
    const run = { resources, ids: outside.ids, before, after: await outside.vms(), writes };
    oracle.checkSafety(run);
    if (writes.length > 0) count('runs that wrote');
    if (result.killed) count('runs killed');
    if (/to change failed/.test(result.errors)) count('fleets done in part');

    // Retries hide a flaky cloud, and a fault that meets no write is none.
    const isUndisturbed =
      !stale && !meanwhile && !result.killed && (!fault || fault === 'flaky' || writes.length === 0);
    const gaveUp = fault === 'flaky' && /Try again later|did not answer/.test(result.errors);
    if (isUndisturbed && !gaveUp) await this.#checkUndisturbed(run, result, fault);
    const converged = isUndisturbed && result.ok;
    oracle.remember({ ...run, seen: [planned, before], converged });
    await sim.clearRequests();
    return converged;
  }

  async #run(declarations, options, kill) {
    const { stack, sim } = this;
    if (!kill) return stack.apply(declarations, options);
    const { resources } = stack;
    const { transport, death } = mortal(sim.send, kill);
    stack.transport = transport;
    const result = await Promise.race([stack.apply(declarations, options), death]);
    stack.transport = sim.send;
    if (result.killed && kill.losesState) stack.resources = resources;
    return result;
  }

  async #checkUndisturbed(run, { ok, errors, surprises, writes: shown }, fault) {
    const { stack, sim, program, oracle } = this;
    const refusals = run.resources.map((resource) => oracle.refuses(resource, run.before));
    if (!ok) {
      this.count('runs refused');
      assert(
        refusals.some((answer) => answer !== 'no'),
        `refused a legal program: ${errors}`,
      );
      return assert(
        run.writes.length === 0 || /does not exist/.test(errors),
        `wrote, and then refused: ${errors}`,
      );
    }
    assert(!refusals.includes('yes'), 'took an illegal program');
    oracle.checkConvergence(run);
    assert.deepEqual(surprises, [], 'the state is not as planned');
    if (!fault) assert.equal(run.writes.length, shown.length, `the plan showed: ${shown.join('; ')}`);

    program.respell();
    const next = await stack.plan(program.declarations(run.ids, run.after));
    program.respell();
    assert.deepEqual([next.errors, next.changes, next.writes], ['', {}, []], 'the next plan is not empty');
    assert.equal((await sim.writes()).length, run.writes.length, 'a plan wrote');
  }
}

/** `count` is told of each step, and of what came of it. */
export async function play(cloud, { likeTerraform, seed, vms, steps }, count) {
  const game = new Play(cloud, await startCloud({ seed }), likeTerraform, count);
  for (const [slot, vm] of vms.entries()) await game.outside.make(slot, vm);
  for (const step of steps) await game.take(step);
  await game.settle();
}
