export interface Platform {
  /** The GPU model. Absent on a platform without GPUs. */
  readonly card?: string;
  readonly gpuCounts?: readonly number[];
}

export const DEFAULT_PLATFORM = 'standard-v1';

export const PLATFORMS: ReadonlyMap<string, Platform> = new Map([
  ['standard-v1', {}],
  ['standard-v2', {}],
  ['standard-v3', {}],
  ['standard-v4a', {}],
  ['amd-v1', {}],
  ['highfreq-v3', {}],
  ['highfreq-v4a', {}],
  ['gpu-standard-v1', { card: 'V100', gpuCounts: [1, 2, 4] }],
  ['gpu-standard-v2', { card: 'V100', gpuCounts: [1, 2, 4, 8] }],
  ['gpu-standard-v3', { card: 'A100', gpuCounts: [1, 2, 4, 8] }],
  ['gpu-standard-v3i', { card: 'Gen2', gpuCounts: [1, 2, 4, 8] }],
  ['gpu-standard-v4', { card: 'V4', gpuCounts: [1, 2, 4, 8] }],
  ['gpu-platform-v4', { card: 'V4', gpuCounts: [1, 2, 4, 8] }],
  ['standard-v3-t4', { card: 'T4', gpuCounts: [1] }],
  ['standard-v3-t4i', { card: 'T4i', gpuCounts: [1] }],
]);
