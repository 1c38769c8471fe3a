/** Tells a Compute Engine machine type from a Yandex platform, and either from a slip of the keyboard. */
import { HostwardError } from './errors';
import { CATALOG } from './gce/catalog';
import { catalogRow } from './gce/traits';
import { lastSegment } from './gce/vm-id';
import type { CloudName } from './model';
import { quote, suggest } from './text';
import { PLATFORMS } from './yandex/catalog';

/** The second word of a machine type. */
const CLASSES = [
  ...['standard', 'highmem', 'highcpu', 'megamem', 'ultramem', 'hypermem', 'custom'],
  ...['highgpu', 'megagpu', 'ultragpu', 'edgegpu', 'maxgpu', 'hightpu', 'micro', 'small', 'medium'],
];

/** The name with a misspelt series or class put right. */
function respell(name: string): string {
  const [series = '', machineClass, ...rest] = name.split('-');
  if (machineClass === undefined) return name;
  const allSeries = CATALOG.flatMap((row) => row.series ?? []);
  return [
    catalogRow(name) ? series : (suggest(series, allSeries) ?? series),
    suggest(machineClass, CLASSES) ?? machineClass,
    ...rest,
  ].join('-');
}

/** Throws `HostwardError`, with a suggestion if there is one. */
export function identifyMachine(reference: string): CloudName {
  const name = lastSegment(reference.trim()).toLowerCase();
  if (PLATFORMS.has(name)) return 'yandex';
  const respelt = respell(name);
  if (respelt === name && catalogRow(name)) return 'gce';

  const meant = catalogRow(respelt)
    ? respelt
    : suggest(name, [...PLATFORMS.keys(), ...CATALOG.map((row) => row.example)]);
  throw new HostwardError(
    `${quote(reference)} is not a machine type or platform that hostward knows. ` +
      `${meant === undefined ? '' : `Did you mean ${quote(meant)}? `}If it is a new one, add --cloud gce or --cloud yandex.`,
  );
}
