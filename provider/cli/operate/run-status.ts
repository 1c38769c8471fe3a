import { cloudOf, nameOf } from '../../operate/cloud';
import { scopesOf } from '../../operate/find-vm';
import { survey, totalsOf, type Survey, type Totals, type VmStatus } from '../../operate/status';
import { formatDuration } from '../../policy/duration';
import { HostwardError } from '../../policy/errors';
import { formatFinding } from '../../policy/finding';
import type { EventOutcome } from '../../policy/outcome';
import type { Values } from '../../policy/records';
import { plural } from '../../policy/text';
import { zoneName } from '../../resources/places';
import { EXIT } from '../exit';
import { printable, printJson, printTable } from '../print';
import { withBackend } from './connect';
import type { OperateFlags } from './options';

export interface StatusFlags extends OperateFlags {
  label?: Record<string, string>;
  zone?: string[];
}

const HEADING = ['NAME', 'ZONE', 'MACHINE', 'STATUS', 'POLICY', 'MAINTENANCE', 'HOST ERROR', 'UPCOMING'];
const DATA_WARNINGS = { none: '', kept: '', 'best-effort': ', may lose data', lost: ', loses data' };

function policyCell({ policy }: VmStatus): string {
  const { onHostMaintenance, maintenancePolicy, automaticRestart, hostErrorTimeout, maintenanceGracePeriod } =
    policy;
  return [
    String(onHostMaintenance ?? maintenancePolicy).replace('MAINTENANCE_POLICY_', ''),
    automaticRestart === false && 'no restart',
    typeof hostErrorTimeout === 'string' && hostErrorTimeout !== 'default' && `timeout ${hostErrorTimeout}`,
    typeof maintenanceGracePeriod === 'string' &&
      maintenanceGracePeriod !== '0s' &&
      `grace ${maintenanceGracePeriod}`,
  ]
    .filter(Boolean)
    .join(', ');
}

const eventCell = ({ action, noticeSeconds, localSsd }: EventOutcome): string =>
  `${action}${noticeSeconds > 0 ? ` after ${formatDuration(noticeSeconds)}` : ''}${DATA_WARNINGS[localSsd]}`;

const rowOf = (vm: VmStatus): string[] => [
  nameOf(vm),
  vm.zone,
  vm.machine,
  vm.status,
  policyCell(vm),
  eventCell(vm.outcome.maintenance),
  eventCell(vm.outcome.hostError),
  vm.upcoming ? `${vm.upcoming.status} ${vm.upcoming.startTime ?? ''}` : '-',
];

const spell = (values: Values): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${String(value)}`)
    .join(', ');

/** Each line once, with the VMs of which it is said. */
function printSection(heading: string, vms: readonly VmStatus[], linesOf: (vm: VmStatus) => string[]): void {
  const names = new Map<string, string[]>();
  for (const vm of vms) {
    for (const line of linesOf(vm)) {
      const said = names.get(line) ?? [];
      names.set(line, said);
      said.push(nameOf(vm));
    }
  }
  if (names.size === 0) return;
  const lines = [...names].flatMap(([line, said]) => [`  ${line}`, `    ${said.join(', ')}`]);
  console.log(['', heading, ...lines].map(printable).join('\n'));
}

function summaryOf(totals: Totals): string {
  const unlessNone = (count: number, text: string): string => (count > 0 ? `, ${count} ${text}` : '');
  return (
    `If every host were maintained tonight: ${totals.migrate} would migrate, ${totals.restart} reboot, ${totals.stop} stay down` +
    `${unlessNone(totals.delete, 'be deleted')}; ${totals.loseData} would lose local SSD data${unlessNone(totals.mayLoseData, 'might')}.\n` +
    `${plural(totals.vms, 'VM')}${unlessNone(totals.notRunning, 'not running')}${unlessNone(totals.upcoming, 'with upcoming maintenance')}: ` +
    `${plural(totals.errors, 'error')}, ${plural(totals.warnings, 'warning')}.`
  );
}

function printText({ vms, notes }: Survey, totals: Totals): void {
  if (vms.length === 0) {
    console.log('No VM was found. Check the project or folder, and any labels and zones.');
    return;
  }
  printTable(HEADING, vms.map(rowOf));
  printSection('Maintenance preferences', vms, ({ preferences }) =>
    preferences ? [spell(preferences)] : [],
  );
  printSection('Instance groups', vms, ({ managedBy }) => (managedBy === undefined ? [] : [managedBy]));
  printSection('Findings', vms, ({ findings }) =>
    findings.map((finding) => `${finding.severity}  ${formatFinding(finding)}`),
  );
  console.log(['', ...notes.map(printable), summaryOf(totals)].join('\n'));
}

/** On a terminal alone, in a line that each call writes over. */
function showProgress(text: string): void {
  if (process.stderr.isTTY && !process.env.NO_COLOR) process.stderr.write(`\r\x1b[K${text}`);
}

export function runStatus(flags: StatusFlags): Promise<void> {
  const scopes = scopesOf(flags);
  if (scopes.length === 0) throw new HostwardError('Give --project, --folder or both.');
  const filters = { labels: flags.label, zones: flags.zone?.map(zoneName) };

  return withBackend(flags, async (backend) => {
    const surveys = await Promise.all(
      scopes.map(({ cloud, scope }) =>
        survey(cloudOf(backend, cloud), { scope, ...filters }, (count) =>
          showProgress(`Reading ${scope}: ${plural(count, 'VM')}`),
        ),
      ),
    ).finally(() => showProgress(''));
    const vms = surveys.flatMap((part) => part.vms);
    const notes = surveys.flatMap((part) => part.notes);
    const totals = totalsOf(vms);

    if (flags.format === 'json')
      printJson({ simulated: backend.simulator !== undefined, vms, totals, notes });
    else printText({ vms, notes }, totals);
    if (totals.errors > 0) process.exitCode = EXIT.foundErrors;
  });
}
