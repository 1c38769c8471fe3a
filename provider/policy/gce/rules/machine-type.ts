import { S3NS_MACHINE_TYPES } from '../catalog';
import { catalogRow } from '../traits';
import type { GceRule } from './rule';

const CUSTOM_MEMORY_STEP_MB = 256;
const S3NS_ZONE = /^u-france-east1-/;

const unknownMachineType: GceRule = {
  id: 'gce/unknown-machine-type',
  severity: 'warning',
  summary: 'The catalog lacks this machine type, so the limits of its series cannot be checked.',
  check({ machineType }) {
    if (catalogRow(machineType)) return undefined;
    return {
      attribute: 'machineType',
      message: `${machineType} is not in hostward's catalog, so it is judged as a machine that may migrate or terminate.`,
      fix: "Check its spelling, and its maintenance behaviour in Google's documentation.",
    };
  },
};

const customMemory: GceRule = {
  id: 'gce/custom-memory',
  severity: 'error',
  summary: 'The memory of a custom machine type is a multiple of 256 MB.',
  check({ machineType }) {
    const [, prefix, megabytes, suffix = ''] = /^((?:\w+-)?custom-\w+-)(\d+)(-ext)?$/.exec(machineType) ?? [];
    if (prefix === undefined || Number(megabytes) % CUSTOM_MEMORY_STEP_MB === 0) return undefined;
    const roundedUp = Math.ceil(Number(megabytes) / CUSTOM_MEMORY_STEP_MB) * CUSTOM_MEMORY_STEP_MB;
    return {
      attribute: 'machineType',
      message: `The memory of ${machineType} is not a multiple of ${CUSTOM_MEMORY_STEP_MB} MB.`,
      fix: { set: `${prefix}${roundedUp}${suffix}` },
    };
  },
};

const notOnS3ns: GceRule = {
  id: 'gce/not-on-s3ns',
  severity: 'warning',
  summary:
    'S3NS is known to offer only C3, M3 and some A3 VMs, with no local SSD, Confidential VMs or legacy preemptible VMs.',
  check(machine) {
    if (!S3NS_ZONE.test(machine.zone ?? '')) return undefined;
    const lacking: [boolean, string, string][] = [
      [!S3NS_MACHINE_TYPES.test(machine.machineType), 'machineType', machine.machineType],
      [!!machine.localSsds, 'scratchDisks', 'local SSD'],
      [machine.confidentialType !== undefined, 'confidentialInstanceConfig', 'Confidential VMs'],
      [
        !!machine.preemptible && machine.provisioningModel !== 'SPOT',
        'preemptible',
        'preemptible VMs other than Spot',
      ],
    ];
    const [, attribute, what] = lacking.find(([applies]) => applies) ?? [];
    if (attribute === undefined) return undefined;
    return {
      attribute,
      message: `S3NS is not known to offer ${String(what)}.`,
      fix: 'Use a standard or Spot C3, M3 or a3-…-nolssd VM with no local SSD.',
    };
  },
};

export const MACHINE_TYPE_RULES: GceRule[] = [unknownMachineType, customMemory, notOnS3ns];
