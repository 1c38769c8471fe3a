/** Google's partial responses: `fields=items(name,scheduling/preemptible),nextPageToken`. */
import { isRecord, type Values } from '../../policy/records';
import { quote } from '../../policy/text';
import { ApiError } from '../api/errors';

const DEEPEST_NESTING = 16;

/** The members to keep. `whole` keeps all that is below. */
interface Selection {
  whole: boolean;
  members: Map<string, Selection>;
}

const nothing = (): Selection => ({ whole: false, members: new Map() });

function parse(fields: string): Selection {
  const tokens = (fields.match(/\w+|\S/g) ?? []).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && !!tokens.pop();
  const fail = (): never => {
    throw new ApiError('invalid', `Invalid field selection ${quote(fields)}.`);
  };

  function member(parent: Selection, depth: number): void {
    const name = tokens.pop() ?? '';
    if (!/^(\w+|\*)$/.test(name) || depth > DEEPEST_NESTING) fail();
    const selection = parent.members.get(name) ?? nothing();
    parent.members.set(name, selection);
    if (take('/') || take('.')) member(selection, depth + 1);
    else if (!take('(')) selection.whole = true;
    else {
      list(selection, depth + 1);
      if (!take(')')) fail();
    }
  }

  function list(parent: Selection, depth: number): void {
    do member(parent, depth);
    while (take(','));
  }

  const root = nothing();
  list(root, 0);
  return tokens.length === 0 ? root : fail();
}

function select(value: unknown, selection: Selection): unknown {
  if (selection.whole) return value;
  if (Array.isArray(value)) return value.map((item) => select(item, selection));
  if (!isRecord(value)) return undefined;
  const any = selection.members.get('*');
  const kept: Values = {};
  for (const name of Object.keys(value)) {
    const member = selection.members.get(name) ?? any;
    if (member) kept[name] = select(value[name], member);
  }
  return kept;
}

export const selectFields = (value: unknown, fields: string | null): unknown =>
  fields ? select(value, parse(fields)) : value;
