/** Yandex Cloud's list filters: `field = "value"`, `!=`, `IN (…)` and `NOT IN (…)`, joined by AND. */
import type { Values } from '../../policy/records';
import { either, quote } from '../../policy/text';
import { FilterText, unescaped, type Predicate } from '../api/filter';

/** How to read each field that a filter may name. */
export type FilterFields = Readonly<Record<string, (item: Values) => unknown>>;

function condition(text: FilterText, fields: FilterFields): Predicate {
  const name = text.expect(/\w+/y, 'a field');
  const read = Object.hasOwn(fields, name) ? fields[name] : undefined;
  if (!read) text.fail(`The field must be ${either(Object.keys(fields))}, not ${quote(name)}`);
  const operator = text.expect(/!?=|(NOT\s+)?IN\b/iy, 'an operator');
  const value = (): string => unescaped(text.quoted() ?? text.expect(/(?!)/y, 'a quoted value'));
  const values: unknown[] = [];
  if (operator.endsWith('=')) values.push(value());
  else {
    text.expect(/\(/y, '"("');
    do values.push(value());
    while (text.take(/,/y));
    text.expect(/\)/y, '")"');
  }
  const isNegated = /^[!n]/i.test(operator);
  return (item) => values.includes(read(item as Values) ?? '') !== isNegated;
}

export function parseYandexFilter(filter: string, fields: FilterFields): Predicate {
  const text = new FilterText(filter);
  if (text.atEnd()) return () => true;
  const conditions: Predicate[] = [];
  do conditions.push(condition(text, fields));
  while (text.take(/AND\b/iy));
  text.expect(/$/y, 'AND or the end');
  return (item) => conditions.every((matches) => matches(item));
}
