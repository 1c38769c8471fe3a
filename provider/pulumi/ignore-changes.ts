import { keysOf, pick } from '../policy/records';
import type { Change, Resource } from '../resources/resource';
import type { Session } from '../resources/session';

/** The engine gives an ignored input its value in state, which a plan would write back over a later change. */
export async function sparingIgnored(
  resource: Resource,
  session: Session,
  { config, prior }: Required<Change>,
  ignoreChanges: readonly string[],
): Promise<Required<Change>> {
  const ignored = keysOf(config).filter(
    (name) => ignoreChanges.includes(name) || ignoreChanges.includes('*'),
  );
  const found = ignored.length > 0 ? await resource.read(session, prior) : undefined;
  return found ? { config: { ...config, ...pick(found.state, ignored) }, prior: found } : { config, prior };
}
