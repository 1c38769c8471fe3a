import { lastSegment } from '../../policy/gce/vm-id';
import type { Values } from '../../policy/records';
import { quote } from '../../policy/text';
import { ApiError } from '../api/errors';
import { pageOf, readPaging, unlessEmpty } from '../api/paging';
import type { Input, Route } from '../api/route';
import type { Table } from '../store/store';
import type { GceVm, Operation, Vm } from '../world/records';
import type { World } from '../world/world';
import { parseGceFilter } from './filter';
import { placeOf, PROJECT, ZONE, zonePath } from './paths';
import { renderInstance, renderOperation } from './render';
import { INSERT } from './requests';

const PAGE_SIZES = { usual: 500, largest: 500 };
const NEWEST_FIRST = 'creationTimestamp desc';

interface Collection<Row> {
  name: string;
  kind: string;
  permission: string;
  /** What a filter may name. */
  fields: readonly string[];
  table(world: World): Table<Row>;
  /** What follows the zone in a row's key. */
  infix: string;
  render(world: World, row: Row): Values;
}

const INSTANCES: Collection<Vm> = {
  name: 'instances',
  kind: 'compute#instance',
  permission: 'compute.instances.list',
  fields: [...Object.keys(INSERT.shape), 'id', 'status', 'creationTimestamp', 'selfLink', 'resourceStatus'],
  table: (world) => world.vms,
  infix: '/instances/',
  render: (world, vm) => renderInstance(world, world.whole(vm as GceVm)),
};

const OPERATIONS: Collection<Operation> = {
  name: 'operations',
  kind: 'compute#operation',
  permission: 'compute.zoneOperations.list',
  fields: [
    ...['id', 'kind', 'name', 'zone', 'operationType', 'targetLink', 'targetId', 'status', 'statusMessage'],
    ...['user', 'progress', 'insertTime', 'startTime', 'endTime', 'selfLink', 'error', 'httpErrorStatusCode'],
  ],
  table: (world) => world.operations,
  infix: '/',
  render: (_world, operation) => renderOperation(operation),
};

function page<Row>(
  world: World,
  collection: Collection<Row>,
  prefix: string,
  { query }: Input,
  isReachable: (item: Values) => boolean = () => true,
): { items: Values[]; nextPageToken?: string } {
  const { size, from } = readPaging(query, 'maxResults', PAGE_SIZES);
  const filter = query.get('filter') ?? '';
  const orderBy = query.get('orderBy') ?? '';
  if (!['', 'name', NEWEST_FIRST].includes(orderBy) || (orderBy && filter)) {
    throw new ApiError('invalid', `Cannot order ${filter && 'a filtered list '}by ${quote(orderBy)}.`);
  }
  const matches = parseGceFilter(filter, collection.fields);
  const table = collection.table(world);
  const render = (row: Row): Values => collection.render(world, row);
  const keep = (item: Values): Values | undefined => (isReachable(item) && matches(item) ? item : undefined);
  if (orderBy !== NEWEST_FIRST) return pageOf(table.entries(prefix, from), size, (row) => keep(render(row)));

  const byAge = Array.from(table.entries(prefix), ([key, row]): [string, Values] => {
    const item = render(row);
    return [`${Date.parse(String(item.creationTimestamp ?? item.insertTime))} ${key}`, item];
  });
  const rest = byAge.filter(([key]) => from === '' || key <= from).sort(([a], [b]) => (a < b ? 1 : -1));
  return pageOf(rest, size, keep);
}

function aggregated<Row>(world: World, collection: Collection<Row>, input: Input): Values {
  const { zonesDown } = world.state;
  const prefix = `projects/${input.param('project')}/zones/`;
  const holdsRows = (zone: string): boolean => {
    for (const _ of collection.table(world).entries(`${prefix}${zone}/`)) return true;
    return false;
  };
  const unreachable = zonesDown.filter(holdsRows);
  if (unreachable.length > 0 && input.query.get('returnPartialSuccess')?.toLowerCase() !== 'true') {
    throw new ApiError('unavailable', `The zone ${unreachable.join(', ')} cannot be reached.`);
  }
  const zoneOf = (item: Values): string => lastSegment(String(item.zone));
  const { items, nextPageToken } = page(
    world,
    collection,
    prefix,
    input,
    (item) => !zonesDown.includes(zoneOf(item)),
  );
  const zones: Record<string, Record<string, Values[]>> = {};
  for (const item of items) ((zones[`zones/${zoneOf(item)}`] ??= {})[collection.name] ??= []).push(item);
  const warning = { code: 'UNREACHABLE', message: 'The zone cannot be reached.' };
  return {
    kind: `${collection.kind}AggregatedList`,
    items: { ...zones, ...Object.fromEntries(unreachable.map((zone) => [`zones/${zone}`, { warning }])) },
    unreachables: unlessEmpty(unreachable.map((zone) => `zones/${zone}`)),
    nextPageToken,
  };
}

function routesOf<Row>(collection: Collection<Row>): Route[] {
  const { name, kind, permission, infix } = collection;
  return [
    {
      method: 'GET',
      path: `${ZONE}/${name}`,
      permission,
      read(world, input) {
        const { items, nextPageToken } = page(world, collection, zonePath(placeOf(input)) + infix, input);
        return { kind: `${kind}List`, items: unlessEmpty(items), nextPageToken };
      },
    },
    {
      method: 'GET',
      path: `${PROJECT}/aggregated/${name}`,
      permission,
      read: (world, input) => aggregated(world, collection, input),
    },
  ];
}

export const LIST_ROUTES: Route[] = [...routesOf(INSTANCES), ...routesOf(OPERATIONS)];
