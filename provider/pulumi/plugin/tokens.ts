import { name as PACKAGE } from '../../../package.json';
import type { DataSource, Resource } from '../../resources/resource';

/** Such as `hostward:gce:MaintenancePolicy` or `hostward:gce:recommend`. */
export const tokenOf = (declared: Resource | DataSource): string =>
  `${PACKAGE}:${declared.cloud}:${'functionName' in declared ? declared.functionName : declared.name}`;
