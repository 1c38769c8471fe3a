import { HOUR, MINUTE } from '../duration';
import { attempt, firstAnswer } from '../unknown';
import { PLATFORMS } from './catalog';

/** What decides a Yandex Cloud VM's legal policies and their effect. An absent member is the cloud's default. */
export interface YandexMachine {
  platformId: string;
  gpus?: number;
  preemptible?: boolean;
  /** Local disks of a dedicated host. */
  localDisks?: number;
  /** Tied to particular dedicated hosts, not to their group. */
  pinnedToHost?: boolean;
}

export const LONGEST_GRACE_SECONDS = { withoutGpu: MINUTE, withGpu: HOUR } as const;

export function hasGpu(machine: YandexMachine): boolean {
  // A platform that the catalog lacks is given the benefit of its name.
  const isGpuPlatform = (id: string): boolean =>
    PLATFORMS.get(id)?.card !== undefined || id.startsWith('gpu-');
  return (
    firstAnswer(
      () => isGpuPlatform(machine.platformId) || undefined,
      () => !!machine.gpus || undefined,
    ) ?? false
  );
}

export const longestGraceSeconds = (machine: YandexMachine): number =>
  hasGpu(machine) ? LONGEST_GRACE_SECONDS.withGpu : LONGEST_GRACE_SECONDS.withoutGpu;

/** Why maintenance stops the VM whatever its policy, to follow its name in a sentence. */
export function whyAlwaysStops(machine: YandexMachine): string | undefined {
  return firstAnswer(
    () => (machine.preemptible ? 'is preemptible' : undefined),
    () => (machine.localDisks ? 'has local disks' : undefined),
    () => (machine.pinnedToHost ? 'is pinned to a dedicated host' : undefined),
  );
}

/** The VM for a message, which must not wait for its platform to be known. */
export function nameOf(machine: YandexMachine): string {
  const platform = attempt(() => machine.platformId);
  return typeof platform === 'string' ? platform : 'This VM';
}

export const describeMachine = (machine: YandexMachine): string =>
  `${attempt(() => machine.preemptible) === true ? 'preemptible ' : ''}${nameOf(machine)}`;
