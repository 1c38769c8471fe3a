import { HostwardError } from '../policy/errors';
import { fleetPolicy } from './fleet-policy';
import { maintenancePolicy } from './maintenance-policy';
import type { Resource } from './resource';
import { simulatedInstance } from './simulated-instance';
import { GCE_INSTANCES } from './simulated/gce';
import { YANDEX_INSTANCES } from './simulated/yandex';

export const INSTANCE_DRIVERS = { gce: GCE_INSTANCES, yandex: YANDEX_INSTANCES };

export const RESOURCES: readonly Resource[] = Object.values(INSTANCE_DRIVERS).flatMap((driver) => [
  maintenancePolicy(driver.model),
  fleetPolicy(driver.model),
  simulatedInstance(driver),
]);

/** By a name such as `gce.MaintenancePolicy`. */
export function resourceNamed(fullName: string): Resource {
  const resource = RESOURCES.find(({ cloud, name }) => `${cloud}.${name}` === fullName);
  if (resource) return resource;
  throw new HostwardError(`This version of hostward has no resource ${fullName}. Upgrade it.`);
}
