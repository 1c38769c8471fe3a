import type { Dialect } from '../../dialect';
import { judge, type Judgement, type Rule } from '../../rule';
import { either, quote } from '../../text';
import { nameOf } from '../machine';
import { migrationObstacle } from '../traits';
import type { GceRule } from './rule';

const WITHIN_GROUP = 'MIGRATE_WITHIN_NODE_GROUP';
const WINDOW_START_TIMES = ['00:00', '04:00', '08:00', '12:00', '16:00', '20:00'];

const nodeGroupSize: GceRule = {
  id: 'gce/node-group-size',
  severity: 'error',
  summary: 'Migrating within a node group takes at least two nodes.',
  check({ nodeGroup }) {
    if (nodeGroup?.maintenancePolicy !== WITHIN_GROUP || (nodeGroup.size ?? 2) >= 2) return undefined;
    return {
      attribute: 'initialSize',
      message: 'The node group has no second node for its VMs to migrate to.',
      fix: 'Give it at least 2 nodes.',
    };
  },
};

const nodeGroupWindow: GceRule = {
  id: 'gce/node-group-window',
  severity: 'error',
  summary:
    'A maintenance window starts on a multiple of 4 hours UTC, and a group that migrates within itself has none.',
  check({ nodeGroup }) {
    const attribute = 'maintenanceWindow';
    const start = nodeGroup?.windowStartTime;
    if (start === undefined) return undefined;
    if (nodeGroup?.maintenancePolicy === WITHIN_GROUP) {
      return {
        attribute,
        message: `A node group with ${WITHIN_GROUP} cannot have a maintenance window.`,
        fix: 'Remove the window.',
      };
    }
    if (WINDOW_START_TIMES.includes(start)) return undefined;
    const fix = `Start it at ${either(WINDOW_START_TIMES.map(quote))}.`;
    return { attribute, message: `A maintenance window cannot start at ${quote(start)}.`, fix };
  },
};

const immobileInNodeGroup: GceRule = {
  id: 'gce/node-group-disputed',
  severity: 'warning',
  summary:
    "Google's documents disagree on whether a group that migrates within itself takes a VM that cannot migrate.",
  check(machine) {
    const obstacle = machine.nodeGroup?.maintenancePolicy === WITHIN_GROUP && migrationObstacle(machine);
    if (!obstacle) return undefined;
    return {
      attribute: 'nodeAffinities',
      message: `${nameOf(machine)} ${obstacle.because}, and a node group with ${WITHIN_GROUP} may refuse it.`,
      fix: 'Use a group with the policy "DEFAULT" or "RESTART_IN_PLACE".',
    };
  },
};

/** The rules that read the group alone, and none of its VMs. */
export const GROUP_RULES: GceRule[] = [nodeGroupSize, nodeGroupWindow];

export const NODE_GROUP_RULES: GceRule[] = [...GROUP_RULES, immobileInNodeGroup];

/** A group by itself, with no VM in it. Any of its members may be unknown. */
export function judgeGroup(nodeGroup: object, dialect: Dialect): Judgement {
  return judge(GROUP_RULES as Rule<object, object>[], { nodeGroup }, {}, dialect);
}
