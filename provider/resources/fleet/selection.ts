/** Which VMs a fleet takes: its arguments for that, and its id, which spells them out. */
import type { Selector } from '../../cloud/client';
import type { Dialect } from '../../policy/dialect';
import { InvalidValue } from '../../policy/errors';
import type { Finding } from '../../policy/finding';
import type { Values } from '../../policy/records';
import { findingOf } from '../../policy/rule';
import { BOOLEAN, listOf, mapOf, optional, STRING, type Attributes } from '../../policy/schema/shape';
import { quote } from '../../policy/text';
import { containsUnknown, UNKNOWN } from '../../policy/unknown';
import type { Facts } from '../facts';
import type { Model } from '../model';
import { SCOPES, zoneName } from '../places';
import { LIFECYCLE } from '../rules';

const EVERYTHING = '*';

/** The meaning of a list in which order and repeats do not matter. */
function asSet(list: unknown, read: (entry: string) => string): string[] {
  const known = (list as unknown[]).filter((entry) => typeof entry === 'string');
  return [...new Set(known.map(read))].sort();
}

function zonesOf(list: unknown): string[] {
  if ((list as unknown[]).length > 0) return asSet(list, zoneName);
  throw new InvalidValue('It names no zone.', 'Name some, or leave it out to select all zones.');
}

export const exclusionsOf = (model: Model, list: unknown = []): string[] =>
  asSet(list, (entry) => (entry.includes('/') ? model.parseVmId(entry) : entry.trim()));

export function selectionAttributes(model: Model): Attributes {
  const scope = SCOPES[model.cloud];
  return {
    [scope.name]: scope.attribute,
    zones: optional(listOf(STRING), 'The zones to select from. Default: all.', { meaning: zonesOf }),
    labels: optional(
      mapOf(STRING),
      'Selects the VMs that carry all of these labels. Required unless `all` is true.',
    ),
    all: optional(BOOLEAN, 'Selects every VM, in place of `labels`. Default: false.'),
    exclude: optional(listOf(STRING), 'VMs to leave alone, by id or by name. Default: none.', {
      meaning: (list) => exclusionsOf(model, list),
    }),
  };
}

/** An empty selector is most often a variable that came out empty, so selecting everything must be said outright. */
export function judgeSelection({ labels = {}, all = false }: Values, dialect: Dialect): Finding[] {
  if (labels === UNKNOWN || all === UNKNOWN || all !== Object.keys(labels as Values).length > 0) return [];
  const problem = all
    ? { attribute: 'all', message: 'It contradicts the labels.', fix: 'Remove one of the two.' }
    : {
        attribute: 'labels',
        message: 'No label is given.',
        fix: 'Give some or, to select every VM, set "all" to true.',
      };
  return [findingOf(LIFECYCLE.invalidValue, problem, dialect)];
}

/** Absent while a part of it is unknown. */
export function selectorOf(model: Model, values: Values): Selector | undefined {
  const { name, parse } = SCOPES[model.cloud];
  const { [name]: scope, zones, labels = {}, all } = values;
  if (containsUnknown([scope, zones, labels, all])) return undefined;
  return {
    scope: parse(scope),
    zones: zones === undefined ? undefined : zonesOf(zones),
    labels: labels as Record<string, string>,
  };
}

export function applyExclusions<Vm extends Facts>(
  model: Model,
  vms: readonly Vm[],
  { exclude }: Values,
): { included: Vm[]; unused: string[] } {
  const exclusions = new Set(exclusionsOf(model, exclude));
  const names = new Set(vms.flatMap(({ id, name }) => [id, name]));
  return {
    included: vms.filter(({ id, name }) => !exclusions.has(id) && !(name !== '' && exclusions.has(name))),
    unused: [...exclusions].filter((entry) => !names.has(entry)),
  };
}

/** `SCOPE/KEY=VALUE,…` or `SCOPE/*`, and then `/ZONE,…` if it names zones. */
export function fleetId({ scope, labels = {}, zones }: Selector): string {
  const pairs = Object.entries(labels).map((pair) => new URLSearchParams([pair]).toString());
  return [scope, pairs.sort().join(',') || EVERYTHING, ...(zones ? [zones.join(',')] : [])].join('/');
}

/** Nothing unless each part is one `KEY=VALUE`, with a key of its own. */
function parseLabels(text: string): Record<string, string> | undefined {
  const pairs = text.split(',').map((pair) => pair.trim());
  if (!pairs.every((pair) => /^[^=&?\s]+=[^=&\s]*$/.test(pair))) return undefined;
  const labels = Object.fromEntries(new URLSearchParams(pairs.join('&')));
  return Object.keys(labels).length === pairs.length ? labels : undefined;
}

/** The arguments that a fleet's id spells out. */
export function parseFleetId(model: Model, id: string): Values {
  const [scope, selection = '', zones, ...rest] = id.trim().split('/');
  const labels = parseLabels(selection);
  if ((!labels && selection !== EVERYTHING) || rest.length > 0) {
    throw new InvalidValue(
      `${quote(id)} does not name a fleet.`,
      'Give the project or folder, each label once or "*", and any zones: "demo/tier=web,env=prod" or "demo/*/us-central1-a".',
    );
  }
  const { name, parse } = SCOPES[model.cloud];
  return {
    [name]: parse(scope),
    ...(labels ? { labels } : { all: true }),
    zones: zones?.split(',').map(zoneName),
  };
}
