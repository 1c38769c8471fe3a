import type { Dialect } from '../../policy/dialect';
import type { Finding } from '../../policy/finding';
import type { Values } from '../../policy/records';
import { findingOf, judge } from '../../policy/rule';
import { changedAttributes } from '../difference';
import type { Facts } from '../facts';
import { fieldAtFault } from '../judging';
import { reshapeClashes } from '../reshape';
import { LIFECYCLE } from '../rules';
import { firstPolicy, machineOf } from './declaration';
import type { InstanceDriver } from './driver';

export function judgeCreation(driver: InstanceDriver, config: Values, dialect: Dialect): Finding[] {
  const { model, options } = driver;
  const { findings } = judge(model.rules, machineOf(driver, config), firstPolicy(driver, config), dialect);
  return findings.map((finding) =>
    fieldAtFault(finding, { ...options, ...model.fields }, dialect)
      ? finding
      : { ...finding, attribute: dialect.name(model.typeAttribute) },
  );
}

export function judgeUpdate(
  driver: InstanceDriver,
  { vm, before, config }: { vm: Facts; before: Values; config: Values },
  dialect: Dialect,
): Finding[] {
  const { model, options } = driver;
  const ignored = changedAttributes(model.fields, before, config)
    .filter((attribute) => config[attribute] !== undefined)
    .map((attribute) => {
      const message = `${vm.name} exists, so this change does not reach it.`;
      const fix = 'Set the field in a maintenance policy.';
      return findingOf(LIFECYCLE.creationOnly, { attribute, message, fix }, dialect);
    });
  const [attribute = model.typeAttribute] = changedAttributes(options, before, config);
  return [
    ...ignored,
    ...reshapeClashes(model, { vm, machine: machineOf(driver, config), attribute }, dialect),
  ];
}
