import type { GceMachine } from '../../policy/gce/machine';
import type { GcePolicy } from '../../policy/gce/policy';
import { canSimulateMaintenance } from '../../policy/gce/traits';
import type { MaintenanceClient } from '../maintenance';
import { PAGE_SIZE, type GceApi } from './api';
import { OPERATION_PAGE } from './replies';

/** What sets a system event apart from the operations that users ask for. */
const SYSTEM_EVENT = 'compute.instances.';

const KINDS = new Map([
  ['upcomingMaintenance', 'announced'],
  ['migrateOnHostMaintenance', 'migrated'],
  ['terminateOnHostMaintenance', 'terminated'],
  ['automaticRestart', 'restarted'],
  ['hostError', 'host-error'],
  ['guestTerminate', 'guest-shutdown'],
]);

export const gceMaintenance = (api: GceApi): MaintenanceClient<GceMachine, GcePolicy> => ({
  blindSpot: 'Compute Engine keeps these for 14 days at most. Older ones are in Cloud Logging.',
  reportsMoves: true,
  takesTime: false,

  async events({ id, uid, scope, zone }) {
    const request = {
      purpose: `list the operations of VM ${id}`,
      permission: 'compute.zoneOperations.list',
      path: `/projects/${scope}/zones/${zone}/operations`,
      // By unique id, which leaves out an earlier VM of the same name.
      query: { maxResults: PAGE_SIZE, filter: `targetId = ${uid}` },
      reply: OPERATION_PAGE,
    };
    return (await api.all(request, ({ items }) => items))
      .filter(({ operationType }) => operationType.startsWith(SYSTEM_EVENT))
      .map(({ name, operationType, insertTime, statusMessage = '' }) => {
        const type = operationType.slice(SYSTEM_EVENT.length);
        return {
          id: name,
          time: insertTime,
          kind: KINDS.get(type) ?? type,
          operationType,
          message: statusMessage,
        };
      });
  },

  upcoming: (vms) =>
    Promise.resolve(new Map(vms.flatMap(({ id, upcoming }) => (upcoming ? [[id, upcoming]] : [])))),

  start: ({ id }) => api.act(id, 'performMaintenance'),

  whyNoSimulation: ({ machine }) =>
    canSimulateMaintenance(machine)
      ? undefined
      : `is of type ${machine.machineType}, on which Compute Engine cannot simulate maintenance`,

  simulate: ({ id }, deadlineMinutes) => api.act(id, 'simulateMaintenanceEvent', { deadlineMinutes }),
});
