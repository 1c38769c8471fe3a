/**
 * Pulumi's SDKs take an output with one unknown member for wholly unknown. A new VM's `machine` lacks only
 * its unique id, and would reach its policy with nothing left to judge. So in a preview that id is a text,
 * which this plugin reads back as unknown.
 */
import { isRecord, mapValues, type Values } from '../../policy/records';
import { containsUnknown, UNKNOWN } from '../../policy/unknown';

const PENDING_ID = '(known after the VM is created)';

function swapInMachine(values: Values, from: unknown, to: unknown): Values {
  const { machine } = values;
  if (!isRecord(machine)) return values;
  return { ...values, machine: mapValues(machine, (member) => (member === from ? to : member)) };
}

export const writePendingId = (state: Values, config: Values): Values =>
  containsUnknown(config) ? state : swapInMachine(state, UNKNOWN, PENDING_ID);

export const readPendingId = (inputs: Values): Values => swapInMachine(inputs, PENDING_ID, UNKNOWN);
