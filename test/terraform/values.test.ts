import fc from 'fast-check';
import { SNAKE_CASE } from '../../provider/policy/dialect';
import { mapValues } from '../../provider/policy/records';
import { fromTerraform, toTerraform } from '../../provider/policy/schema/terraform-form';
import { containsUnknown, UNKNOWN } from '../../provider/policy/unknown';
import { DATA_SOURCES } from '../../provider/resources/data-sources';
import { RESOURCES } from '../../provider/resources/resources';
import { providerService } from '../../provider/terraform/provider';
import { byTypeName } from '../../provider/terraform/schema';
import { plannedState, settled, stateAfter, upgraded } from '../../provider/terraform/state';
import { pack, unpack } from '../../provider/terraform/wire/values';

const RUNS = { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 100) };
const DECLARED = Object.entries(byTypeName([...RESOURCES, ...DATA_SOURCES]));

const text = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('MIGRATE', '90s', 'n2-standard-2', 'max'),
);
const SCALARS = {
  string: text,
  duration: text,
  number: fc
    .oneof(fc.maxSafeInteger(), fc.double({ noNaN: true, noDefaultInfinity: true }))
    .filter((n) => !Object.is(n, -0)),
  boolean: fc.boolean(),
};

/** Values of a shape in our own form, with `holes` in place of any part. */
function valuesOf(shape, holes) {
  const member = (of) =>
    holes.length > 0
      ? fc.oneof({ weight: 4, arbitrary: valuesOf(of, holes) }, fc.constantFrom(...holes))
      : valuesOf(of, holes);
  const present = (of) => member(of).filter((value) => value !== undefined);
  const key = text.filter((name) => name !== '__proto__');
  if (shape.kind === 'list') return fc.array(present(shape.element), { maxLength: 2 });
  if (shape.kind === 'map')
    return fc.dictionary(key, present(shape.element), { maxKeys: 2, noNullPrototype: true });
  if (shape.kind !== 'object') return SCALARS[shape.kind];
  const members = mapValues(shape.attributes, (attribute) => member(attribute.shape));
  return fc.record(members).map((record) => mapValues(record, (value) => value));
}

const overTheWire = (values) => unpack(pack(values));

describe.each(DECLARED)('%s', (_typeName, declared) => {
  const { attributes } = declared;
  const any = valuesOf({ kind: 'object', attributes }, [undefined, UNKNOWN]);
  const known = valuesOf({ kind: 'object', attributes }, [undefined]);

  test('a value comes back from the wire as it went, unknowns and gaps included', () => {
    fc.assert(
      fc.property(any, (values) => {
        expect(fromTerraform(attributes, overTheWire(toTerraform(attributes, values)))).toEqual(values);
      }),
      RUNS,
    );
  });

  test('state comes back from its JSON as it went', () => {
    fc.assert(
      fc.property(known, (values) => {
        const state = toTerraform(attributes, values);
        expect(upgraded(attributes, JSON.parse(JSON.stringify(state)))).toEqual(state);
      }),
      RUNS,
    );
  });

  test('an applied state is wholly known, and is the planned one if that was', () => {
    fc.assert(
      fc.property(any, known, (planned, actual) => {
        const [before, after] = [planned, actual].map((values) => toTerraform(attributes, values));
        const state = settled(before, after);
        expect(containsUnknown(state)).toBe(false);
        expect(state).toMatchObject(
          mapValues(before, (value) => (containsUnknown(value) ? undefined : value)),
        );
      }),
      RUNS,
    );
  });

  test('any configuration that fits the schema gets findings, never a crash', () => {
    fc.assert(
      fc.property(any, (values) => {
        for (const finding of declared.validate(values, SNAKE_CASE))
          expect(finding).toMatchObject({ rule: expect.stringContaining('/'), fix: expect.any(String) });
      }),
      RUNS,
    );
  });
});

test('any bytes get an answer from any call', async () => {
  const methods = [...providerService(RESOURCES, DATA_SOURCES).values()];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...methods), fc.uint8Array({ maxLength: 64 }), async (method, bytes) => {
      expect(ArrayBuffer.isView(await method(bytes))).toBe(true);
    }),
    RUNS,
  );
});

test.each([
  ['a plain unknown', 'd40000'],
  ['an unknown that is known not to be null', 'c7030c8101c2'],
])('%s is unknown', (_, hex) => {
  expect(unpack({ msgpack: Buffer.from(`81a161${hex}`, 'hex') })).toEqual({ a: UNKNOWN });
});

describe("what Terraform's form tells apart and ours does not", () => {
  const { attributes } = byTypeName(RESOURCES).hostward_gce_maintenance_policy;
  const withBlock = (scheduling) => {
    const state = toTerraform(attributes, { instance: 'vm', machine: { machineType: 'n2-standard-2' } });
    return { ...state, machine: { ...state.machine, scheduling } };
  };

  test('an empty block is planned as it was configured, and stays so through a refresh', () => {
    const config = withBlock([]);
    const ours = fromTerraform(attributes, config);
    expect(plannedState(attributes, ours, config, null)).toEqual(config);
    expect(stateAfter(attributes, ours, config)).toEqual(config);
  });

  test('a block given twice is refused, not cut down to the first', () => {
    const config = fromTerraform(attributes, withBlock([{ preemptible: false }, { preemptible: true }]));
    const { validate } = byTypeName(RESOURCES).hostward_gce_maintenance_policy;
    expect(validate(config, SNAKE_CASE)).toContainEqual(
      expect.objectContaining({ attribute: 'machine', message: expect.stringContaining('is not an object') }),
    );
  });
});
