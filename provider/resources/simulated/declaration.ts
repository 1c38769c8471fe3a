/** From a simulated VM's arguments to the VM that they declare, and back. */
import { isDeepStrictEqual } from 'node:util';
import { readFields } from '../../policy/field';
import type { Values } from '../../policy/records';
import type { InstanceDriver, LiveVm } from './driver';

export function machineOf(driver: InstanceDriver, config: Values): Values {
  return driver.model.readDeclared(driver.declare(config, {})).machine;
}

/** The policy that the VM is created with: what is given, and legal values for the rest. */
export function firstPolicy(driver: InstanceDriver, config: Values): Values {
  const { model } = driver;
  return { ...model.defaultPolicy(machineOf(driver, config)), ...readFields(model.fields, config) };
}

/** The output `machine`. It tells a policy only at creation: after that, the live VM's is the one that counts. */
export function machineOutput(driver: InstanceDriver, config: Values, uid: unknown, isNew = false): Values {
  return { ...driver.declare(config, isNew ? firstPolicy(driver, config) : {}), [driver.uidMember]: uid };
}

/** `config`, corrected where it does not describe `vm`. An argument that was rightly left out stays out. */
export function reconcile(driver: InstanceDriver, config: Values, vm: LiveVm): Values {
  let corrected = config;
  for (const [name, value] of Object.entries(driver.optionsOf(vm))) {
    const next = { ...corrected, [name]: value };
    if (!isDeepStrictEqual(machineOf(driver, next), machineOf(driver, corrected))) corrected = next;
  }
  return isDeepStrictEqual(config.labels ?? {}, vm.labels) ? corrected : { ...corrected, labels: vm.labels };
}
