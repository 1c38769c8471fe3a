/** What each run may and must do to the VMs, judged from the cloud's API and its request log alone. */
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';

const holds = (policy, fields) => Object.entries(fields).every(([name, value]) => policy[name] === value);

export class Oracle {
  /** By resource and VM, the arguments of each run that may have reached it, since the last that went well. */
  #given = new Map();
  /** The same keys, with the arguments and the VM as that last run left them. */
  #settled = new Map();

  constructor(cloud) {
    this.cloud = cloud;
  }

  /** Whether a plan must refuse a VM's own policy (`yes`), or may (`maybe`). */
  refuses(resource, vms) {
    const { cloud } = this;
    if (resource.slot === undefined) return 'no';
    const vm = vms[resource.slot];
    if (!vm || !cloud.isLegal(vm, resource.fields)) return 'yes';
    if (!cloud.isLocked(vm)) return 'no';
    if (!holds(cloud.policyOf(vm), resource.fields)) return 'yes';
    return holds(cloud.policyOf(vm), this.#resets(resource, vm, this.#history(resource, vm)))
      ? 'no'
      : 'maybe';
  }

  /** Holds of every run, however it ended. `before` and `after` are the VMs by slot. */
  checkSafety({ resources, ids, before, after, writes }) {
    const { cloud } = this;
    for (const request of writes) {
      const write = cloud.readWrite(request);
      assert(write, `sent something else than a policy: ${request.method} ${request.path}`);
      const vm = before[ids.indexOf(write.id)];
      assert(vm && cloud.isLegal(vm, write.policy), `sent an illegal policy to ${write.id}`);
      assert(!cloud.isLocked(vm), `wrote to ${write.id}, which is locked`);
      assert(!holds(cloud.policyOf(vm), write.policy), `sent ${write.id} what it already had`);
      assert.notEqual(request.status, 400, `the cloud refused a write to ${write.id}`);
    }
    before.forEach((vm, slot) => {
      if (!vm) return;
      const now = after[slot];
      assert(now, `deleted ${vm.name}`);
      if (isDeepStrictEqual(now, vm)) return;
      assert.deepEqual(cloud.restOf(now), cloud.restOf(vm), `changed more of ${vm.name} than its policy`);
      const owner = this.#ownerOf(resources, vm, slot);
      assert(owner, `changed ${vm.name}, which no resource owns`);
      const asked = this.#asked(owner, vm);
      const allowed = {
        ...cloud.policyOf(vm),
        ...this.#resets(owner, vm, this.#history(owner, vm)),
        ...asked,
      };
      const policy = cloud.policyOf(now);
      for (const [name, value] of Object.entries(policy)) {
        assert(
          [cloud.policyOf(vm)[name], allowed[name]].includes(value),
          `changed ${name} of ${vm.name} unasked`,
        );
      }
      assert(holds(policy, asked), `gave ${vm.name} a part of its policy`);
      assert(owner.slot !== undefined || !cloud.losesData(vm, policy), `a fleet cost ${vm.name} its data`);
    });
  }

  /** Holds of a run that nothing disturbed, and that was not refused. */
  checkConvergence({ resources, before, after }) {
    const { cloud } = this;
    before.forEach((vm, slot) => {
      const owner = vm && this.#ownerOf(resources, vm, slot);
      if (!owner) return;
      const due = { ...this.#owedResets(owner, vm), ...this.#asked(owner, vm) };
      const isSpared = owner.slot === undefined && (cloud.isLocked(vm) || cloud.losesData(vm, due));
      const policy = cloud.policyOf(after[slot]);
      assert(
        isSpared || holds(policy, due),
        `${vm.name} has ${JSON.stringify(policy)}, not ${JSON.stringify(due)}`,
      );
    });
  }

  /** After each run. A disturbed one may have kept any part of what it was given. */
  remember({ resources, seen, after, converged }) {
    if (converged) for (const memory of [this.#given, this.#settled]) memory.clear();
    const reached = new Set();
    for (const vms of seen) {
      vms.forEach((vm, slot) => {
        const owner = vm && this.#ownerOf(resources, vm, slot);
        if (!owner) return;
        const key = this.#keyOf(owner, vm);
        reached.add(key);
        this.#given.set(key, [...this.#history(owner, vm), owner.fields]);
        if (converged) this.#settled.set(key, { fields: owner.fields, vm: after[slot] });
      });
    }
    // A disturbed run may have let go of a VM, or have done its resets.
    for (const [key, { vm }] of this.#settled)
      if (!reached.has(key) || !after.some((now) => isDeepStrictEqual(now, vm))) this.#settled.delete(key);
  }

  #keyOf = (resource, vm) => `${resource.name} ${vm.id}`;

  #history = (resource, vm) => this.#given.get(this.#keyOf(resource, vm)) ?? [];

  #ownerOf(resources, vm, slot) {
    const selects = ({ tier }) => tier === vm.labels.tier && !this.cloud.isInGroup(vm);
    return resources.find((resource) => resource.slot === slot) ?? resources.find(selects);
  }

  #asked = ({ slot, fields }, vm) => (slot === undefined ? this.cloud.resolve(vm, fields) : fields);

  /** The defaults of the fields that `earlier` arguments set, and that are now dropped. */
  #resets(resource, vm, earlier) {
    const policy = this.cloud.policyOf(vm);
    const names = earlier.flatMap((fields) => {
      const set = this.#asked({ ...resource, fields: { ...fields, ...resource.fields } }, vm);
      // A fleet takes back only a value that is its own.
      return Object.keys(set).filter((name) => resource.slot !== undefined || policy[name] === set[name]);
    });
    const asked = this.#asked(resource, vm);
    return Object.fromEntries(
      Object.entries(this.cloud.defaults(vm)).filter(([name]) => names.includes(name) && !(name in asked)),
    );
  }

  /** The resets that are certain: nothing has come between the last good run and this one, but tries at this one. */
  #owedResets(resource, vm) {
    const settled = this.#settled.get(this.#keyOf(resource, vm));
    const tries = this.#history(resource, vm).filter((fields) => fields !== settled?.fields);
    const isClear = tries.every((fields) => fields === resource.fields && isDeepStrictEqual(vm, settled?.vm));
    // A VM that left the old selection has been let go, even if the new one takes it in.
    const hasStayed = resource.slot !== undefined || vm.labels.tier === settled?.vm.labels.tier;
    return settled && isClear && hasStayed ? this.#resets(resource, vm, [settled.fields]) : {};
  }
}
