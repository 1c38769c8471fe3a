/**
 * The library's own checks of aliases and repeated keys take quadratic time, and bound the number of aliases but not
 * what they stand for. So one pass does both here, and the library sees no alias.
 */
import { isAlias, isCollection, isPair, isScalar, LineCounter, parseDocument, type ParsedNode } from 'yaml';
import { HostwardError, messageOf } from '../policy/errors';
import { quote } from '../policy/text';

const DEEPEST = 32;
const TOO_DEEP = `It nests more than ${DEEPEST} deep`;

/** In place of the library's messages that speak to a programmer. */
const PLAINER: Record<string, string> = {
  RESOURCE_EXHAUSTION: TOO_DEEP,
  MULTIPLE_DOCS: 'It holds a second document',
};

/** What a node stands for once its aliases are written out. */
interface Expanded {
  node: ParsedNode | null;
  size: number;
  depth: number;
}

/** Every scalar but null stays text until its field is known, so that the label `version: 1.10` keeps its zero. */
export function parseYaml(text: string, limitMib: number): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  const anchors = new Map<string, Expanded>();

  function refuse(problem: string, offset: number): never {
    throw new HostwardError(`${problem}, at line ${lineCounter.linePos(offset).line}.`);
  }

  function expand(node: ParsedNode | null, level: number): Expanded {
    if (node === null) return { node, size: 0, depth: 0 };
    const [offset] = node.range;
    if (isAlias(node))
      return (
        anchors.get(node.source) ?? refuse(`No anchor ${quote(node.source)} ends before its alias`, offset)
      );
    if (level > DEEPEST) refuse(TOO_DEEP, offset);

    const whole = { node, size: isScalar(node) ? node.source.length + 1 : 1, depth: 0 };
    function take(member: ParsedNode | null): ParsedNode | null {
      const part = expand(member, level + 1);
      whole.size += part.size;
      whole.depth = Math.max(whole.depth, part.depth + 1);
      return part.node;
    }
    if (isCollection(node)) {
      const keys = new Set<string>();
      node.items = node.items.map((item) => {
        if (!isPair(item)) return take(item);
        const key = take(item.key);
        if (!isScalar(key)) refuse('A key is not text', item.key.range[0]);
        if (keys.has(key.source)) refuse(`The key ${quote(key.source)} is given twice`, item.key.range[0]);
        keys.add(key.source);
        return Object.assign(item, { key, value: take(item.value) });
      }) as typeof node.items;
    }
    if (whole.depth > DEEPEST) refuse(TOO_DEEP, offset);
    if (whole.size > limitMib * 2 ** 20) refuse(`Its aliases make it larger than ${limitMib} MiB`, offset);
    if (node.anchor) anchors.set(node.anchor, whole);
    return whole;
  }

  for (const { code, message, pos } of document.errors)
    refuse(PLAINER[code] ?? `It is not YAML or JSON. ${message}`, pos[0]);
  expand(document.contents, 0);
  try {
    return document.toJS();
  } catch (error) {
    throw new HostwardError(`It is not YAML or JSON. ${messageOf(error)}.`);
  }
}
