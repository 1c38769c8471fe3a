/** Compute Engine's list filters: comparisons joined by AND and OR, or regular expressions, but never both. */
import { isRecord } from '../../policy/records';
import { quote } from '../../policy/text';
import { FilterText, unescaped, type Predicate } from '../api/filter';

const DEEPEST_NESTING = 16;

type Scalar = string | number | boolean;

/** Every scalar at a path, which goes through lists. */
function valuesAt(value: unknown, path: readonly string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [name, ...rest] = path;
  if (name === undefined) return value === undefined ? [] : [value];
  return isRecord(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}

function order(value: Scalar, operand: string): number {
  if (typeof value === 'number') return value - Number(operand);
  return String(value) < operand ? -1 : Number(String(value) > operand);
}

const COMPARISONS: Record<string, (value: Scalar, operand: string) => boolean> = {
  '=': (value, operand) => order(value, operand) === 0,
  ':': (value, operand) => String(value).includes(operand),
  '<': (value, operand) => order(value, operand) < 0,
  '>': (value, operand) => order(value, operand) > 0,
  '<=': (value, operand) => order(value, operand) <= 0,
  '>=': (value, operand) => order(value, operand) >= 0,
};

class Parser {
  private readonly styles = new Set<boolean>();

  constructor(
    private readonly text: FilterText,
    private readonly fields: readonly string[],
  ) {}

  /** As in all of Google's filters, OR binds more tightly than AND. */
  all(depth: number): Predicate {
    const terms = [this.any(depth)];
    while (!this.text.atEnd() && this.text.take(/(?=\))/y) === undefined) {
      this.text.take(/AND\b/y);
      terms.push(this.any(depth));
    }
    return (item) => terms.every((term) => term(item));
  }

  private any(depth: number): Predicate {
    const terms = [this.term(depth)];
    while (this.text.take(/OR\b/y)) terms.push(this.term(depth));
    return (item) => terms.some((term) => term(item));
  }

  private term(depth: number): Predicate {
    if (!this.text.take(/\(/y)) return this.comparison(depth);
    if (depth === DEEPEST_NESTING) this.text.fail(`It nests deeper than ${DEEPEST_NESTING} levels`);
    const inner = this.all(depth + 1);
    this.text.expect(/\)/y, '")"');
    return inner;
  }

  private comparison(depth: number): Predicate {
    const path = this.text.expect(/[a-zA-Z][-\w.]*/y, 'a field').split('.');
    if (!this.fields.includes(path[0] ?? '')) this.text.fail(`There is no field ${quote(path[0])}`);
    const operator = this.text.expect(/[!<>]=|[=:<>]|(eq|ne)\b/y, 'an operator');
    const isRegex = operator === 'eq' || operator === 'ne';
    if (this.styles.add(isRegex).size > 1) this.text.fail('It mixes regular expressions with comparisons');
    const test = isRegex ? this.regex(depth) : this.operand(operator);
    const isNegated = operator === '!=' || operator === 'ne';
    return (item) => valuesAt(item, path).some(test) !== isNegated;
  }

  private operand(operator: string): Predicate {
    if (operator === ':' && this.text.take(/\*/y)) return () => true;
    const operand = unescaped(this.text.quoted() ?? this.text.expect(/[^\s()"']+/y, 'a value'));
    const compare = COMPARISONS[operator === '!=' ? '=' : operator];
    return (value) => !isRecord(value) && !!compare?.(value as Scalar, operand);
  }

  private regex(depth: number): Predicate {
    const bare = depth === 0 ? /\S+/y : /[^\s)]+/y;
    const source = this.text.quoted() ?? this.text.expect(bare, 'a regular expression');
    // RE2, as in the cloud, takes linear time on any pattern. Few lists need it, so it loads late.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { RE2JS } = require('re2js') as typeof import('re2js');
    try {
      const pattern = RE2JS.compile(source);
      return (value) => pattern.matches(String(value));
    } catch {
      return this.text.fail(`${quote(source)} is not a regular expression`);
    }
  }
}

/** `fields` are the members that the listed resource can have. */
export function parseGceFilter(filter: string, fields: readonly string[]): Predicate {
  const text = new FilterText(filter);
  if (text.atEnd()) return () => true;
  const predicate = new Parser(text, fields).all(0);
  text.expect(/$/y, 'the end');
  return predicate;
}
