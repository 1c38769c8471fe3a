import { HOUR, MINUTE } from '../duration';
import type { OnHostMaintenance } from './policy';

export interface CatalogRow {
  readonly label: string;
  /** The first word of the machine type. A row without it is chosen by `types` alone. */
  readonly series?: readonly string[];
  /** Narrows the row to some machine types. */
  readonly types?: RegExp;
  /** A machine type of this row. */
  readonly example: string;
  readonly allows: readonly OnHostMaintenance[];
  /** Why only one value is allowed, to follow the machine type in a sentence. */
  readonly because?: string;
  /** No source confirms that the cloud refuses the other value. */
  readonly unverified?: boolean;
  /** The lead of the `maintenance-event` metadata key. */
  readonly noticeSeconds: number;
  /** The lead of upcoming maintenance. */
  readonly advanceNoticeDays?: number;
  /** Which types can start pending maintenance early. */
  readonly manual?: RegExp;
  /** Which types come with local SSD, besides those with `lssd` in their name. */
  readonly bundledSsd?: RegExp;
  readonly ssdRecoveryHours?: number;
  readonly restartsOnSameHost?: boolean;
  readonly noSimulation?: boolean;
  readonly spot?: 'no' | 'unverified';
}

const ALL = /./;
const WITH_SSD = /^(?!.*-nolssd)/;

const MIGRATES = { allows: ['MIGRATE', 'TERMINATE'], noticeSeconds: MINUTE } as const;
const ANNOUNCED = { ...MIGRATES, advanceNoticeDays: 7 } as const;
const TERMINATES = { allows: ['TERMINATE'], noticeSeconds: HOUR, advanceNoticeDays: 7 } as const;
const GPU = { ...TERMINATES, because: 'has a GPU' } as const;
const CLUSTER_GPU = {
  ...GPU,
  noticeSeconds: 10 * MINUTE,
  advanceNoticeDays: 90,
  manual: ALL,
  bundledSsd: WITH_SSD,
  noSimulation: true,
} as const;
const METAL = { ...TERMINATES, because: 'is bare metal', spot: 'no' } as const;
const STORAGE = { advanceNoticeDays: 7, manual: ALL, bundledSsd: ALL, ssdRecoveryHours: 6 } as const;
const SMALL_STORAGE = { ...MIGRATES, ...STORAGE, allows: ['MIGRATE'], spot: 'unverified' } as const;
const LARGE_STORAGE = { ...TERMINATES, ...STORAGE, restartsOnSameHost: true } as const;
const LARGE_Z3 = {
  ...LARGE_STORAGE,
  series: ['z3'],
  because: 'has more than 18,000 GiB of Titanium SSD',
} as const;
const LARGE_Z4 = { ...LARGE_STORAGE, because: 'has more than 42,000 GiB of Titanium SSD' } as const;

/** How each machine behaves at maintenance. The first row that matches a machine type is its row. */
// prettier-ignore
export const CATALOG: readonly CatalogRow[] = [
  { ...CLUSTER_GPU, label: 'A4X, A4X Max', series: ['a4x'], example: 'a4x-highgpu-4g', spot: 'no' },
  { ...CLUSTER_GPU, label: 'A4', series: ['a4'], example: 'a4-highgpu-8g' },
  { ...CLUSTER_GPU, label: 'A3 Ultra', series: ['a3'], types: /-ultragpu-/, example: 'a3-ultragpu-8g' },
  { ...GPU, label: 'A3 Mega, High, Edge', series: ['a3'], example: 'a3-highgpu-8g', manual: /-8g/, bundledSsd: WITH_SSD },
  { ...GPU, label: 'A2', series: ['a2'], example: 'a2-highgpu-1g', manual: /-(8|16)g/, bundledSsd: /-ultragpu-/ },
  { ...GPU, label: 'G2', series: ['g2'], example: 'g2-standard-4', manual: /-96$/ },
  { ...GPU, label: 'G4 with 8 GPUs', series: ['g4'], types: /-384$/, example: 'g4-standard-384', advanceNoticeDays: 30, manual: ALL },
  { ...GPU, label: 'G4', series: ['g4'], example: 'g4-standard-48' },
  { label: 'TPU', types: /^(ct\d|tpu7x)/, example: 'ct6e-standard-4t', allows: ['TERMINATE'], because: 'has a TPU', noticeSeconds: 0, manual: /^(ct5p|tpu7x|ct6e-standard-8t)/ },

  { ...LARGE_Z3, ...METAL, label: 'Z3 bare metal', types: /-metal$/, example: 'z3-highmem-192-highlssd-metal', advanceNoticeDays: 90, ssdRecoveryHours: 168 },
  { ...LARGE_Z3, label: 'Z3 above 18,000 GiB', types: /-(176-standard|88-high|192-high)lssd$/, example: 'z3-highmem-88-highlssd' },
  { ...LARGE_Z3, label: 'Z3, early names', types: /-(88|176)$/, example: 'z3-highmem-88', unverified: true },
  { ...SMALL_STORAGE, label: 'Z3 up to 18,000 GiB', series: ['z3'], types: /-((14|22|44|88)-standard|(8|16|22|32|44)-high)lssd$/, example: 'z3-highmem-14-standardlssd', because: 'is a Z3 with at most 18,000 GiB of Titanium SSD' },
  { ...LARGE_Z4, ...METAL, label: 'Z4M bare metal', series: ['z4m'], types: /-metal$/, example: 'z4m-highmem-192-highlssd-metal', ssdRecoveryHours: 168 },
  { ...LARGE_Z4, label: 'Z4M above 42,000 GiB', series: ['z4m'], types: /-192(-|$)/, example: 'z4m-highmem-192-highlssd' },
  { ...LARGE_Z4, label: 'Z4D above 42,000 GiB', series: ['z4d'], types: /-(384-standard|192-high)lssd$/, example: 'z4d-highmem-192-highlssd' },
  { ...SMALL_STORAGE, label: 'Z4D, Z4M up to 42,000 GiB', types: /^(z4d-(?!.*-metal$)|z4m-[a-z]+-(16|32|48)(-|$))/, example: 'z4d-highmem-16-standardlssd', because: 'has at most 42,000 GiB of Titanium SSD', unverified: true },

  { ...TERMINATES, label: 'H4D', series: ['h4d'], example: 'h4d-standard-192', because: 'is an H4D', manual: ALL, restartsOnSameHost: true, noSimulation: true },
  { ...METAL, label: 'X4, X5', series: ['x4', 'x5'], example: 'x4-megamem-960-metal', advanceNoticeDays: 60, restartsOnSameHost: true },
  { ...METAL, label: 'Other bare metal', types: /-metal$/, example: 'c3-standard-192-metal', manual: /^(c3|c4|c4d)-/ },

  { ...ANNOUNCED, label: 'H3, M1, M2, M3, M4, M4N', series: ['h3', 'm1', 'm2', 'm3', 'm4', 'm4n'], example: 'm3-ultramem-32', manual: ALL },
  { ...ANNOUNCED, label: 'C3, C3D, C4, C4A, C4D, C4N', series: ['c3', 'c3d', 'c4', 'c4a', 'c4d', 'c4n'], example: 'c3-standard-4', manual: /-lssd$|^(c3-\w+-176|c3d-\w+-360|c4-\w+-(192|288)|c4d-\w+-384|c4n-\w+-192)$/ },
  { ...MIGRATES, label: 'E2', series: ['e2'], example: 'e2-medium', allows: ['MIGRATE'], because: 'is an E2 that is not Spot' },
  { ...MIGRATES, label: 'N1, F1, G1, N2, N2D, N4, N4A, N4D, T2A, T2D, C2, C2D', series: ['n1', 'f1', 'g1', 'n2', 'n2d', 'n4', 'n4a', 'n4d', 't2a', 't2d', 'c2', 'c2d'], example: 'n2-standard-4' },
];

/** Takes the place of a machine's own row once a GPU is attached to it. */
export const ATTACHED_GPU_ROW: CatalogRow = { ...GPU, label: 'N1 with a GPU', example: 'n1-standard-8' };

/** The attached GPUs, by type and count, whose maintenance can be started early. */
export const MANUAL_GPU_COUNTS: Readonly<Record<string, number>> = {
  'nvidia-tesla-t4': 4,
  'nvidia-tesla-p4': 4,
  'nvidia-tesla-v100': 8,
};

/** The machine types that S3NS offers. */
export const S3NS_MACHINE_TYPES = /^(c3-(?!.*-(metal|lssd)$)|m3-|a3-(edgegpu-8g|highgpu-[1248]g)-nolssd$)/;
