/**
 * Which VMs belong to instance groups. An Instance does not say, and to list every group's members would
 * take a request for each. But a group names its members, so most are settled by the list of groups alone.
 */
import pLimit from 'p-limit';
import { PAGE_SIZE, VIEWER, type YandexApi } from './api';
import { GROUP_PAGE, MEMBER_PAGE } from './replies';

const GROUPS = '/compute/v1/instanceGroups';
const DEFAULT_NAME_TEMPLATE = '{instance_group.id}-{instance.short_id}';
const LISTINGS_AT_ONCE = 8;

export interface Group {
  id: string;
  name: string;
  /** What the name of each member starts and ends with. */
  prefix: string;
  suffix: string;
}

export function listGroups(api: YandexApi, folderId: string): Promise<Group[]> {
  const request = {
    purpose: `list the instance groups of folder ${folderId}`,
    permission: VIEWER,
    path: GROUPS,
    query: { folderId, pageSize: PAGE_SIZE },
    reply: GROUP_PAGE,
  };
  return api.all(request, ({ instanceGroups }) =>
    instanceGroups?.map(({ id, name, instanceTemplate }) => {
      const template = (instanceTemplate?.name || DEFAULT_NAME_TEMPLATE).replaceAll(
        '{instance_group.id}',
        id,
      );
      const literals = template.split(/[{}]/);
      return { id, name: name || id, prefix: literals[0] ?? '', suffix: literals.at(-1) ?? '' };
    }),
  );
}

function listMembers(api: YandexApi, { id, name }: Group): Promise<string[]> {
  const request = {
    purpose: `list the members of instance group ${name}`,
    permission: VIEWER,
    path: `${GROUPS}/${encodeURIComponent(id)}/instances`,
    query: { pageSize: PAGE_SIZE },
    reply: MEMBER_PAGE,
  };
  return api.all(request, ({ instances }) => instances?.flatMap(({ instanceId }) => instanceId ?? []));
}

/** Sets `managedBy`. A group is asked for its members only if a VM's name leaves it in doubt. */
export async function withGroups<Vm extends { id: string; name: string }>(
  api: YandexApi,
  vms: Vm[],
  groups: readonly Group[],
): Promise<Vm[]> {
  const managers = new Map<string, string>();
  async function noteMembers(group: Group): Promise<void> {
    const namedLikeMembers = vms
      .filter(({ name }) => name.startsWith(group.prefix) && name.endsWith(group.suffix))
      .map(({ id }) => id);
    const isSettled = namedLikeMembers.length === 0 || group.prefix.includes(group.id);
    for (const id of isSettled ? namedLikeMembers : await listMembers(api, group))
      managers.set(id, group.name);
  }
  const inTurn = pLimit(LISTINGS_AT_ONCE);
  await Promise.all(groups.map((group) => inTurn(noteMembers, group)));
  return vms.map((vm) => (managers.has(vm.id) ? { ...vm, managedBy: managers.get(vm.id) } : vm));
}
