import { judgeStack } from '../../provider/check/judge';
import { readWaivers } from '../../provider/check/options';
import { readStack } from '../../provider/check/readers/document';

/** An entry of `resource_changes`. `more` adds to its `change`. */
export function change(address, after, more = {}) {
  const [, module, type, name, index] = /^(?:(module\..*)\.)?(\w+)\.(\w+)(?:\[(.*)\])?$/.exec(address);
  return {
    ...{ address, module_address: module, mode: 'managed', type, name, index: index && JSON.parse(index) },
    change: { actions: ['create'], after, ...more },
  };
}

export const plan = (changes, root_module = undefined) => ({
  format_version: '1.2',
  resource_changes: changes,
  configuration: root_module && { root_module },
});

/** An entry of a module's `resources` in `configuration`. */
export const block = (address, expressions, more = {}) => ({
  address,
  type: address.split('.')[0],
  expressions,
  ...more,
});

export const refersTo = (...references) => ({ references });

export const check = (document, waivers = undefined) =>
  judgeStack(readStack(JSON.stringify(document)), readWaivers(waivers));

/** Each finding, and each resource that is not fully judged, as "address rule attribute". */
export const linesOf = ({ findings, notJudged }) =>
  [...findings, ...notJudged].map(({ address = '', rule, attribute }) =>
    `${address} ${rule} ${attribute}`.trim(),
  );
