import { InvalidValue } from '../errors';
import { quote } from '../text';

export interface GceVmId {
  project: string;
  zone: string;
  name: string;
}

const NAME = '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?';
// A project may carry a domain or a universe before a colon, as in s3ns:name.
const PROJECT = '(?:[a-z0-9][-a-z0-9.]{0,62}:)?[a-z0-9][-a-z0-9]{0,62}';
const LINK_PREFIX = String.raw`(?:(?:https?:)?//[^/\s]{1,255}(?:/compute/\w{1,16})?)?/?`;
const VM_ID = new RegExp(`^${LINK_PREFIX}projects/(${PROJECT})/zones/(${NAME})/instances/(${NAME})/?$`);

export const GCE_NAME = new RegExp(`^${NAME}$`);
export const GCE_PROJECT = new RegExp(`^${PROJECT}$`);

export function splitGceVmId(reference: string): GceVmId {
  const [, project, zone, name] = VM_ID.exec(reference.trim().replace(/%3A/gi, ':')) ?? [];
  if (project && zone && name) return { project, zone, name };
  throw new InvalidValue(
    `${quote(reference)} does not name a Compute Engine VM.`,
    'Give its id, "projects/PROJECT/zones/ZONE/instances/NAME", or its self link.',
  );
}

export const joinGceVmId = ({ project, zone, name }: GceVmId): string =>
  `projects/${project}/zones/${zone}/instances/${name}`;

/** The name at the end of a resource's link, or the name itself. */
export const lastSegment = (link: string): string => link.slice(link.lastIndexOf('/') + 1);
