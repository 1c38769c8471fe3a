/** The flags that describe one VM. Light, for a command's definition: `machine-from-flags.ts` reads them. */
import { Option, type Command } from 'commander';
import type { CloudName } from '../policy/model';

export interface MachineFlags {
  cloud?: CloudName;
  gpus?: string;
  localSsds?: string;
  spot?: boolean;
  preemptible?: boolean;
  confidential?: string;
  minCpuPlatform?: string;
  localSsdRecoveryTimeout?: string;
  policy?: string;
  automaticRestart?: boolean;
  hostErrorTimeout?: string;
  grace?: string;
}

/** The fields' own names, which people know from the providers and from the clouds' command lines. */
const SYNONYMS = {
  'on-host-maintenance': 'policy',
  'maintenance-policy': 'policy',
  'maintenance-grace-period': 'grace',
} satisfies Record<string, keyof MachineFlags>;

export function addMachineFlags(command: Command): Command {
  for (const [synonym, flag] of Object.entries(SYNONYMS)) {
    command.addOption(new Option(`--${synonym} <value>`).hideHelp());
    command.on(`option:${synonym}`, (value: string) => command.setOptionValue(flag, value));
  }
  return command
    .optionsGroup('Machine:')
    .addOption(
      new Option('--cloud <cloud>', 'whose machine it is, if the catalog lacks it').choices([
        'gce',
        'yandex',
      ]),
    )
    .option('--gpus <count>', 'attached GPUs')
    .option('--spot', 'a Spot VM')
    .option('--preemptible', 'the same as --spot')
    .option('--local-ssds <count>', 'attached local SSDs (gce)')
    .option('--local-ssd-recovery-timeout <duration>', 'how long a restart waits for them (gce)')
    .option('--confidential <type>', 'SEV, SEV_SNP or TDX (gce)')
    .option('--min-cpu-platform <name>', 'such as "AMD Milan" (gce)')
    .optionsGroup('Policy:')
    .option('--policy <word>', 'migrate or terminate (gce); migrate, restart or unspecified (yandex)')
    .option('--automatic-restart', 'restart after a termination or a host error (gce)')
    .option('--no-automatic-restart', 'stay stopped (gce)')
    .option('--host-error-timeout <duration>', 'how long an unresponsive VM is given (gce)')
    .option('--grace <duration>', 'how long maintenance waits after its notice (yandex)')
    .optionsGroup('Options:');
}
