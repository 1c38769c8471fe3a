/** Where every VM stands. */
import type { Selector, UpcomingMaintenance } from '../cloud/client';
import { isCloudError } from '../cloud/errors';
import { CAMEL_CASE } from '../policy/dialect';
import { spellFields } from '../policy/field';
import type { Finding, Severity } from '../policy/finding';
import type { CloudName } from '../policy/model';
import type { Action, LocalSsdFate, Outcome } from '../policy/outcome';
import type { Values } from '../policy/records';
import { judge } from '../policy/rule';
import type { AnyVm, Cloud } from './cloud';

/** Such a VM is on no host. Compute Engine alone suspends, and Yandex Cloud alone leaves a VM in ERROR. */
const OFF_HOST = ['SUSPENDED', 'ERROR'];

export interface VmStatus {
  cloud: CloudName;
  id: string;
  name: string;
  zone: string;
  status: string;
  /** On a host, so that maintenance can reach it. */
  running: boolean;
  machine: string;
  labels: Record<string, string>;
  policy: Values;
  outcome: Outcome;
  findings: Finding[];
  preferences?: Values;
  upcoming?: UpcomingMaintenance;
  managedBy?: string;
}

export interface Survey {
  vms: VmStatus[];
  /** What could not be learnt. */
  notes: string[];
}

/** What would happen if every host were maintained tonight. */
export interface Totals extends Record<Action, number> {
  vms: number;
  notRunning: number;
  loseData: number;
  mayLoseData: number;
  upcoming: number;
  errors: number;
  warnings: number;
}

function statusOf({ model }: Cloud, vm: AnyVm, upcoming: UpcomingMaintenance | undefined): VmStatus {
  const { id, name, zone, status, labels, machine, policy, preferences = {}, managedBy } = vm;
  return {
    cloud: model.cloud,
    id,
    name,
    zone,
    status,
    running: !vm.stopped && !OFF_HOST.includes(status),
    machine: model.describe(machine),
    labels,
    policy: spellFields(model.fields, policy),
    outcome: model.outcome(machine, policy),
    findings: judge(model.rules, machine, policy, CAMEL_CASE).findings,
    preferences: Object.keys(preferences).length > 0 ? preferences : undefined,
    upcoming,
    managedBy,
  };
}

const byName = new Intl.Collator('en', { numeric: true });

export async function survey(
  cloud: Cloud,
  selector: Selector,
  onPage?: (count: number) => void,
): Promise<Survey> {
  const vms = await cloud.vms.list(selector, onPage);
  const notes: string[] = [];
  const upcoming = await cloud.maintenance.upcoming(vms).catch((error: unknown) => {
    if (!isCloudError(error, 'denied', 'not-found')) throw error;
    notes.push(`Upcoming maintenance is not shown. ${error.message}`);
  });
  vms.sort((a, b) => byName.compare(a.name, b.name));
  return { vms: vms.map((vm) => statusOf(cloud, vm, upcoming?.get(vm.id))), notes };
}

export function totalsOf(vms: readonly VmStatus[]): Totals {
  const tonight = vms.filter(({ running }) => running).map(({ outcome }) => outcome.maintenance);
  const doing = (action: Action): number => tonight.filter((event) => event.action === action).length;
  const withData = (fate: LocalSsdFate): number => tonight.filter(({ localSsd }) => localSsd === fate).length;
  const findings = vms.flatMap((vm) => vm.findings);
  const found = (severity: Severity): number =>
    findings.filter((finding) => finding.severity === severity).length;
  return {
    vms: vms.length,
    migrate: doing('migrate'),
    restart: doing('restart'),
    stop: doing('stop'),
    delete: doing('delete'),
    notRunning: vms.length - tonight.length,
    loseData: withData('lost'),
    mayLoseData: withData('best-effort'),
    upcoming: vms.filter(({ upcoming }) => upcoming).length,
    errors: found('error'),
    warnings: found('warning'),
  };
}
