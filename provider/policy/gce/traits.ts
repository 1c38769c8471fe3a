/** What the catalog and a VM's own options say about how it behaves. */
import { HOUR } from '../duration';
import { firstAnswer } from '../unknown';
import { ATTACHED_GPU_ROW, CATALOG, MANUAL_GPU_COUNTS, type CatalogRow } from './catalog';
import { isSpot, type GceMachine } from './machine';

function seriesOf(machineType: string): string {
  if (/^n1-(ultramem-|megamem-96$)/.test(machineType)) return 'm1';
  const [first = ''] = machineType.split('-', 1);
  return first === 'custom' ? 'n1' : first;
}

// Most rules ask about the same machine in turn.
let lastLookup: { machineType?: string; row?: CatalogRow } = {};

export function catalogRow(machineType: string): CatalogRow | undefined {
  if (lastLookup.machineType !== machineType) {
    const series = seriesOf(machineType);
    const fits = (row: CatalogRow): boolean =>
      (row.series?.includes(series) ?? true) && (row.types?.test(machineType) ?? true);
    lastLookup = { machineType, row: CATALOG.find(fits) };
  }
  return lastLookup.row;
}

/** The row that gives a machine's notices, which an attached GPU changes. */
export function effectiveRow(machine: GceMachine): CatalogRow | undefined {
  const row = catalogRow(machine.machineType);
  return row?.allows.includes('MIGRATE') !== false && machine.gpus ? ATTACHED_GPU_ROW : row;
}

/** Why a machine cannot do something, to follow its name in a sentence. */
export interface Obstacle {
  because: string;
  /** The sources disagree or are silent, so the cloud may allow it. */
  disputed?: boolean;
}

function confidentialObstacle(machine: GceMachine): Obstacle | undefined {
  const type = machine.confidentialType;
  if (type === undefined) return undefined;
  const because = `is a Confidential VM with ${type}`;
  if (type !== 'SEV') return { because };
  const series = seriesOf(machine.machineType);
  if (series !== 'n2d') return { because, disputed: series === 'c3d' || !catalogRow(machine.machineType) };
  const platform = machine.minCpuPlatform?.toLowerCase();
  if (platform === 'amd milan') return undefined;
  return { because: `${because} that is not held to AMD Milan`, disputed: platform !== 'amd rome' };
}

function catalogObstacle(machineType: string, value: CatalogRow['allows'][number]): Obstacle | undefined {
  const row = catalogRow(machineType);
  if (!row || row.allows.includes(value)) return undefined;
  return { because: row.because ?? `is in the series ${row.label}`, disputed: row.unverified };
}

export function migrationObstacle(machine: GceMachine): Obstacle | undefined {
  const questions: (() => Obstacle | undefined)[] = [
    () => (isSpot(machine) ? { because: 'is a Spot or preemptible VM' } : undefined),
    () => catalogObstacle(machine.machineType, 'MIGRATE'),
    () => (machine.gpus ? { because: 'has a GPU' } : undefined),
    () => (machine.rdma ? { because: 'has an RDMA network interface' } : undefined),
    () => (machine.provisioningModel === 'FLEX_START' ? { because: 'is a flex-start VM' } : undefined),
    () =>
      machine.nodeGroup?.maintenancePolicy === 'RESTART_IN_PLACE'
        ? { because: 'is in a node group that restarts in place' }
        : undefined,
    () => confidentialObstacle(machine),
  ];
  let disputed: Obstacle | undefined;
  const certain = questions.map((ask) => (): Obstacle | undefined => {
    const obstacle = ask();
    if (!obstacle?.disputed) return obstacle;
    disputed ??= obstacle;
    return undefined;
  });
  return firstAnswer(...certain, () => disputed);
}

export function terminationObstacle(machine: GceMachine): Obstacle | undefined {
  const obstacle = catalogObstacle(machine.machineType, 'TERMINATE');
  return obstacle && !isSpot(machine) ? obstacle : undefined;
}

export function hasLocalSsd(machine: GceMachine): boolean {
  const bundled = (type: string): boolean =>
    /(?<!no)lssd(-|$)/.test(type) || !!catalogRow(type)?.bundledSsd?.test(type);
  return (
    firstAnswer(
      () => bundled(machine.machineType) || undefined,
      () => !!machine.localSsds || undefined,
    ) ?? false
  );
}

export function localSsdRecoverySeconds(machine: GceMachine): number {
  return machine.localSsdRecoverySeconds ?? (catalogRow(machine.machineType)?.ssdRecoveryHours ?? 1) * HOUR;
}

/** Whether the VM comes back on its own host after it was terminated for maintenance. */
export function restartsOnSameHost(machine: GceMachine): boolean {
  return (
    !!catalogRow(machine.machineType)?.restartsOnSameHost ||
    machine.nodeGroup?.maintenancePolicy === 'RESTART_IN_PLACE'
  );
}

/** Whether `performMaintenance` can start this machine's pending maintenance. */
export function canStartMaintenance(machine: GceMachine): boolean {
  const row = effectiveRow(machine);
  if (row === ATTACHED_GPU_ROW) return MANUAL_GPU_COUNTS[machine.gpuType ?? ''] === machine.gpus;
  return row?.manual?.test(machine.machineType) ?? false;
}

export const canSimulateMaintenance = (machine: GceMachine): boolean => !effectiveRow(machine)?.noSimulation;
