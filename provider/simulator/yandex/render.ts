/** Records, as Yandex Cloud serves them. */
import type { Values } from '../../policy/records';
import type { Phase } from '../control/contract';
import type { Operation, WholeYandexVm } from '../world/records';
import { timestamp } from '../world/world';

const INTERNAL = 13;

export const YANDEX_STATUS: Record<Phase, string> = {
  running: 'RUNNING',
  notice: 'RUNNING',
  migrating: 'RUNNING',
  unresponsive: 'RUNNING',
  stopping: 'STOPPING',
  down: 'RESTARTING',
  stopped: 'STOPPED',
  wiped: 'ERROR',
  deleted: 'DELETING',
};

/** A message as protobuf's Any holds it. */
export const packed = (type: string, message: Values = {}): Values => ({
  '@type': `type.googleapis.com/${type}`,
  ...message,
});

export const renderInstance = (vm: WholeYandexVm, view: 'BASIC' | 'FULL' = 'BASIC'): Values => ({
  ...vm.instance,
  status: YANDEX_STATUS[vm.phase],
  metadata: view === 'FULL' ? vm.instance.metadata : undefined,
});

export function renderOperation({ id, type, targetId, at, error, response, pending }: Operation): Values {
  const hasMetadata = type !== 'RescheduleMaintenance';
  return {
    id,
    description: type.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
    createdAt: timestamp(at),
    createdBy: 'simulated-user',
    modifiedAt: timestamp(at),
    done: pending ? undefined : true,
    metadata: hasMetadata
      ? packed(`yandex.cloud.compute.v1.${type}Metadata`, { instanceId: targetId })
      : undefined,
    error: error === undefined ? undefined : { code: INTERNAL, message: error },
    response: pending || error !== undefined ? undefined : (response ?? packed('google.protobuf.Empty')),
  };
}
