import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { differing, type Values } from '../policy/records';
import { quote } from '../policy/text';
import type { Vm, VmClient } from './client';
import { CloudError, isCloudError } from './errors';

/** A VM, with the settings beside its policy that a careless write could disturb. */
export interface Reading<Machine, Policy> {
  vm: Vm<Machine, Policy>;
  bystanders: Values;
}

export interface PolicyEndpoint<Machine, Policy> {
  writesAtOnce: number;
  read(id: string): Promise<Reading<Machine, Policy> | undefined>;
  /** Resolves once the cloud's operation has succeeded. */
  write(reading: Reading<Machine, Policy>, change: Partial<Policy>): Promise<void>;
}

function verify<Machine, Policy extends object>(
  before: Reading<Machine, Policy>,
  change: Partial<Policy>,
  after: Reading<Machine, Policy>,
): void {
  const expected: Values = { ...before.bystanders, ...before.vm.policy, ...change };
  const found: Values = { ...after.bystanders, ...(after.vm.policy as Values) };
  const wrong = Object.keys(expected)
    .filter((name) => !isDeepStrictEqual(found[name], expected[name]))
    .map((name) => `${name} is ${quote(found[name])}, not ${quote(expected[name])}`);
  if (wrong.length === 0) return;
  throw new CloudError(
    'failed',
    `The policy of VM ${before.vm.id} was written, but read back differently: ${wrong.join('; ')}. Check whether something else is changing this VM, then run again.`,
  );
}

/** The one way in which a policy is written, on either cloud. */
export function policyWriter<Machine, Policy extends object>(
  endpoint: PolicyEndpoint<Machine, Policy>,
): VmClient<Machine, Policy>['setPolicy'] {
  const inTurn = pLimit(endpoint.writesAtOnce);
  // The read waits its turn too: neither cloud guards a write with a fingerprint, so it must not go stale in the queue.
  return (id, decide) =>
    inTurn(async () => {
      const before = await endpoint.read(id);
      if (!before) return undefined;
      const change = differing(before.vm.policy, decide(before.vm));
      if (Object.keys(change).length === 0) return { vm: before.vm, sent: false };

      try {
        await endpoint.write(before, change);
      } catch (error) {
        if (isCloudError(error, 'not-found') && !(await endpoint.read(id))) return undefined;
        throw error;
      }
      const after = await endpoint.read(id);
      if (after?.vm.uid !== before.vm.uid) return undefined;
      verify(before, change, after);
      return { vm: after.vm, sent: true };
    });
}
