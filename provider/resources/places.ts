/** The names of projects, folders and zones. They become parts of URLs, so each is checked first. */
import { InvalidValue } from '../policy/errors';
import { GCE_NAME, GCE_PROJECT, lastSegment } from '../policy/gce/vm-id';
import type { CloudName } from '../policy/model';
import { required, STRING, type Attribute } from '../policy/schema/shape';
import { quote } from '../policy/text';

interface Scope {
  name: string;
  attribute: Attribute;
  parse: (value: unknown) => string;
}

function nameParser(pattern: RegExp, what: string, example: string): (value: unknown) => string {
  return (value) => {
    const name = lastSegment(String(value).trim());
    if (pattern.test(name)) return name;
    throw new InvalidValue(`${quote(value)} is not ${what}.`, `Give one such as ${quote(example)}.`);
  };
}

function scope(name: string, description: string, parse: Scope['parse']): Scope {
  return { name, parse, attribute: required(STRING, description, { meaning: parse }) };
}

export const zoneName = nameParser(GCE_NAME, 'the name of a zone', 'us-central1-a');
export const vmName = nameParser(GCE_NAME, 'the name of a VM', 'web-1');

/** What VMs are listed under. */
export const SCOPES: Record<CloudName, Scope> = {
  gce: scope(
    'project',
    'The id of the project.',
    nameParser(GCE_PROJECT, 'the id of a project', 'my-project'),
  ),
  yandex: scope(
    'folderId',
    'The id of the folder.',
    nameParser(/^[-\w]{1,50}$/, 'the id of a folder', 'b1g88tflru0ek1omtsu0'),
  ),
};
