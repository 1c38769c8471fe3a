import { assess, type Advice, type Advisor, type Answer } from '../policy/advisor';
import { formatDuration } from '../policy/duration';
import type { Dialect } from '../policy/dialect';
import { HostwardError } from '../policy/errors';
import { Refusal, blocks } from '../policy/finding';
import { GCE_ADVISOR } from '../policy/gce/advisor';
import { identifyMachine } from '../policy/identify';
import type { CloudName } from '../policy/model';
import { mapValues, type Values } from '../policy/records';
import { snakeCase } from '../policy/text';
import { YANDEX_ADVISOR } from '../policy/yandex/advisor';
import type { MachineFlags } from './machine-flags';

type Flag = Exclude<keyof MachineFlags, 'cloud'>;

const ADVISORS: Record<CloudName, Advisor> = { gce: GCE_ADVISOR, yandex: YANDEX_ADVISOR };

/** The flag that gives each option of a cloud's advisor. */
const FLAGS: Record<CloudName, Record<string, Flag>> = {
  gce: {
    gpus: 'gpus',
    spot: 'spot',
    localSsds: 'localSsds',
    localSsdRecoveryTimeout: 'localSsdRecoveryTimeout',
    confidentialType: 'confidential',
    minCpuPlatform: 'minCpuPlatform',
    onHostMaintenance: 'policy',
    automaticRestart: 'automaticRestart',
    hostErrorTimeout: 'hostErrorTimeout',
  },
  yandex: { gpus: 'gpus', preemptible: 'spot', maintenancePolicy: 'policy', maintenanceGracePeriod: 'grace' },
};

const spellFlag = (flag: string): string => `--${snakeCase(flag).replaceAll('_', '-')}`;

export interface DescribedMachine {
  advisor: Advisor;
  /** The advisor's machine options and the policy fields, as far as the flags give them. */
  options: Values;
  /** Spells findings as flags. */
  dialect: Dialect;
}

/** Throws `HostwardError` for a name that no catalog has, and for a flag of the other cloud. */
export function describeFromFlags(name: string, flags: MachineFlags): DescribedMachine {
  const cloud = flags.cloud ?? identifyMachine(name);
  const advisor = ADVISORS[cloud];
  const own = Object.values(FLAGS[cloud]);
  const foreign = Object.values(FLAGS)
    .flatMap((table) => Object.values(table))
    .find((flag) => flags[flag] !== undefined && !own.includes(flag));
  if (foreign) throw new HostwardError(`${spellFlag(foreign)} does not apply to ${advisor.model.title}.`);

  const given = { ...flags, spot: flags.spot ?? flags.preemptible };
  const options = { [advisor.model.typeAttribute]: name, ...mapValues(FLAGS[cloud], (flag) => given[flag]) };
  const dialect: Dialect = {
    name(attribute) {
      const flag = attribute === 'provisioningModel' ? 'spot' : FLAGS[cloud][attribute];
      return flag ? spellFlag(flag) : 'machine';
    },
    value: (_attribute, value) => (typeof value === 'number' ? formatDuration(value) : String(value)),
  };
  return { advisor, options, dialect };
}

/** The machine, its whole policy and the outcome, with any warnings. Throws `Refusal` if the flags make no legal VM. */
export function machineFromFlags(
  name: string,
  flags: MachineFlags,
): Answer & Pick<Advice, 'findings'> & { cloud: CloudName } {
  const { advisor, options, dialect } = describeFromFlags(name, flags);
  const { findings, answer } = assess(advisor, options, dialect);
  if (!answer) throw new Refusal(findings.filter(blocks));
  return { cloud: advisor.model.cloud, findings, ...answer };
}
