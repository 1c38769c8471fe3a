import { CAMEL_CASE } from '../../provider/policy/dialect';
import { formatFinding, refuseIfBlocked } from '../../provider/policy/finding';
import { GCE_FIELDS } from '../../provider/policy/gce/policy';
import { readInputs } from '../../provider/policy/inputs';
import { mapValues } from '../../provider/policy/records';
import { conform } from '../../provider/policy/schema/conform';
import {
  blockOf,
  BOOLEAN,
  computed,
  DURATION,
  listOf,
  mapOf,
  NUMBER,
  optional,
  required,
  STRING,
} from '../../provider/policy/schema/shape';
import { fromTerraform, toTerraform } from '../../provider/policy/schema/terraform-form';
import { either, quote, suggest } from '../../provider/policy/text';
import { attempt, containsUnknown, UNKNOWN } from '../../provider/policy/unknown';

const LIMIT = blockOf('Limit', { maxWait: optional(DURATION, ''), counts: optional(listOf(NUMBER), '') });

describe('a value', () => {
  test.each([
    [STRING, 7, '7'],
    [STRING, 'true', 'true'],
    [NUMBER, '-1.25', -1.25],
    [BOOLEAN, 'true', true],
    [BOOLEAN, 'false', false],
    [BOOLEAN, 'True', true],
    [BOOLEAN, 'FALSE', false],
    [listOf(NUMBER), [1, null], [1]],
    [LIMIT, { maxWait: null, other: 1 }, {}],
  ])('of %j is read from %j as %j', (shape, given, value) => {
    expect(conform(shape, given)).toStrictEqual(value);
  });

  test.each([
    [STRING, true, 'true is not text. Give text.'],
    [NUMBER, 'x1', '"x1" is not a number.'],
    [NUMBER, '1x', '"1x" is not a number.'],
    [NUMBER, [1], '[1] is not a number.'],
    [BOOLEAN, 'yes', '"yes" is not true or false.'],
    [listOf(STRING), 'a', '"a" is not a list.'],
    [mapOf(STRING), ['a'], '["a"] is not a map.'],
    [LIMIT, 5, '5 is not an object.'],
    [LIMIT, { counts: [1, 'x'] }, 'Its counts.1, "x", is not a number.'],
  ])('of %j is not read from %j', (shape, given, message) => {
    expect(() => conform(shape, given)).toThrow(new RegExp(`^${message.replace(/[[.]/g, '\\$&')}`));
  });

  test('of a choice or a word may be padded, and any other is answered with the choices', () => {
    const { onHostMaintenance, hostErrorTimeout } = GCE_FIELDS;
    expect([onHostMaintenance.meaning(' migrate '), hostErrorTimeout.meaning(' Default ')]).toEqual([
      'MIGRATE',
      'default',
    ]);
    expect(() => onHostMaintenance.meaning(1)).toThrow(
      '1 is not a value of this field. Set it to "MIGRATE" or "TERMINATE".',
    );
  });

  test('keeps a key named __proto__ as data', () => {
    const mapped = mapValues(JSON.parse('{"a":1,"__proto__":{"b":2}}'), (value) => value);
    expect(Object.entries(mapped)).toEqual([
      ['a', 1],
      ['__proto__', { b: 2 }],
    ]);
  });

  test('that is null is known, and an error is not taken for an unknown', () => {
    expect(containsUnknown({ a: null })).toBe(false);
    expect(() => attempt(() => conform(NUMBER, 'x'))).toThrow('is not a number');
  });
});

describe('arguments', () => {
  const attributes = { name: required(STRING, ''), id: computed(STRING, '') };

  test('are all reported at once, but for those that are null', () => {
    const { findings } = readInputs(
      attributes,
      { nme: 'a', id: 'b', unset: null, absent: undefined },
      CAMEL_CASE,
    );
    const lines = [
      'nme: There is no such argument. Did you mean "name"? (hostward/invalid-value)',
      'id: There is no such argument. Remove it. (hostward/invalid-value)',
      'name: It is required. Give it a value. (hostward/invalid-value)',
    ];
    expect(findings.map(formatFinding)).toEqual(lines);

    const warning = { ...findings[0], severity: 'warning' };
    expect(() => refuseIfBlocked([warning, ...findings])).toThrow(new Error(lines.join('\n')));
  });

  test('do not pass off a bug as a fault of the user', () => {
    const broken = { name: required(STRING, '', { meaning: (value) => value.missing.member }) };
    expect(() => readInputs(broken, { name: 'a' }, CAMEL_CASE)).toThrow(TypeError);
  });
});

describe("Terraform's form", () => {
  const attributes = { timeLimit: optional(LIMIT, '') };

  test.each([
    [{}, null],
    [{ timeLimit: UNKNOWN }, UNKNOWN],
    [{ timeLimit: { maxWait: '1m' } }, [{ max_wait: '1m', counts: null }]],
    [{ timeLimit: { maxWait: UNKNOWN, counts: [1] } }, [{ max_wait: UNKNOWN, counts: [1] }]],
  ])('of %j is %j, and back', (values, limit) => {
    expect(toTerraform(attributes, values)).toEqual({ time_limit: limit });
    expect(fromTerraform(attributes, { time_limit: limit })).toEqual(values);
  });

  test('holds a duration as text, and does not take the first of two blocks for the whole', () => {
    expect(toTerraform(LIMIT.attributes, { maxWait: 60 }).max_wait).toBe('60');
    expect(fromTerraform(attributes, { time_limit: [{}, {}] })).toEqual({ timeLimit: [{}, {}] });
  });
});

test('words for a message', () => {
  expect([quote(undefined), quote('a'.repeat(118)).at(-1), either(['a']), either([])]).toEqual([
    'nothing',
    '"',
    'a',
    '',
  ]);
  const long = 'a'.repeat(121);
  expect([suggest('a', []), suggest(long, [long])]).toEqual([undefined, undefined]);
});
