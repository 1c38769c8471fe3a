import fc from 'fast-check';
import {
  formatDuration,
  formatGoDuration,
  parseDuration,
  roughDuration,
} from '../../provider/policy/duration';
import { HostwardError, InvalidValue } from '../../provider/policy/errors';
import { CATALOG } from '../../provider/policy/gce/catalog';
import { parseMachineType } from '../../provider/policy/gce/declared';
import { GCE } from '../../provider/policy/gce/model';
import { identifyMachine } from '../../provider/policy/identify';
import { quote } from '../../provider/policy/text';
import { PLATFORMS } from '../../provider/policy/yandex/catalog';
import { parsePlatformId } from '../../provider/policy/yandex/declared';
import { YANDEX } from '../../provider/policy/yandex/model';

const SEEDED = { seed: 5, numRuns: 1000 };
const VM = 'projects/demo/zones/us-central1-a/instances/web';

describe('durations', () => {
  test.each([60, '60', '60s', '1m', '1m0s', ' 1M ', '0.5m30s', '60000ms', '1m 0s'])(
    '%j is a minute',
    (value) => {
      expect(parseDuration(value)).toBe(60);
    },
  );

  test.each([
    '',
    's',
    '-1s',
    -1,
    NaN,
    Infinity,
    '1w',
    '1m30',
    '1,5m',
    '1e3',
    '60 seconds',
    true,
    null,
    '9'.repeat(99),
  ])('%j is none', (value) => expect(() => parseDuration(value)).toThrow(/is not a duration/));

  test.each([
    [0, '0s', '0s'],
    [0.5, '0.5s', '500ms'],
    [1, '1s', '1s'],
    [60, '60s', '1m0s'],
    [90, '90s', '1m30s'],
    [1800, '30m', '30m0s'],
    [3600, '1h', '1h0m0s'],
  ])('%d seconds are %s, and %s to Go', (seconds, ours, go) => {
    expect([formatDuration(seconds), formatGoDuration(seconds)]).toEqual([ours, go]);
  });

  test('one that is refused is quoted as it was given, with examples', () => {
    expect(() => parseDuration(NaN)).toThrow('NaN is not a duration. Give seconds, or a number with a unit');
    expect(() => parseDuration('soon')).toThrow('"soon" is not a duration.');
  });

  test('are at most 64 characters and 100 years long', () => {
    expect(['1s'.repeat(32), '36500d'].map(parseDuration)).toEqual([32, 36_500 * 86_400]);
    for (const text of ['1s'.repeat(33), '36501d']) expect(() => parseDuration(text)).toThrow(InvalidValue);
  });

  test.each([
    [0.4, '0s'],
    [50, '50s'],
    [90, '1m 30s'],
    [3601, '1h'],
    [93_784, '1d 2h'],
  ])('%d seconds are roughly %s', (seconds, words) => expect(roughDuration(seconds)).toBe(words));

  test('both spellings read back exactly', () => {
    const seconds = fc.nat(1e9).map((milliseconds) => milliseconds / 1000);
    fc.assert(
      fc.property(seconds, (value) => {
        expect([formatDuration(value), formatGoDuration(value)].map(parseDuration)).toEqual([value, value]);
      }),
      SEEDED,
    );
  });
});

describe('VM ids', () => {
  test.each([
    VM,
    `/${VM}/`,
    ` ${VM}\n`,
    `https://www.googleapis.com/compute/v1/${VM}`,
    `//compute.googleapis.com/${VM}`,
  ])('%j names the VM', (reference) => expect(GCE.parseVmId(reference)).toBe(VM));

  test('a project of S3NS keeps its prefix, escaped or not', () => {
    expect(GCE.parseVmId(VM.replace('demo', 's3ns%3Ademo'))).toBe(VM.replace('demo', 's3ns:demo'));
  });

  test.each([
    'web',
    'demo/us-central1-a/web',
    `${VM}/stop`,
    `${VM}?x=1`,
    VM.replace('web', '..'),
    VM.replace('web', 'Web'),
  ])('%j names none', (reference) => expect(() => GCE.parseVmId(reference)).toThrow(/projects\/PROJECT/));

  test('Yandex takes an id and nothing that could be a path', () => {
    expect(YANDEX.parseVmId(' fhm0b28lgfp4tkoa3jl6 ')).toBe('fhm0b28lgfp4tkoa3jl6');
    for (const reference of ['', 'web-1', 'a/b', 'a:stop'])
      expect(() => YANDEX.parseVmId(reference)).toThrow(InvalidValue);
  });
});

describe('machine names', () => {
  test.each(['e2-medium', ' E2-Medium ', 'zones/us-central1-a/machineTypes/e2-medium'])(
    '%j is e2-medium',
    (name) => {
      expect([parseMachineType(name), identifyMachine(name)]).toEqual(['e2-medium', 'gce']);
    },
  );

  test('a name is trimmed, and refused unless all of it could be one', () => {
    expect([parsePlatformId(' Standard-V3 '), parseMachineType('n'.repeat(63)).length]).toEqual([
      'standard-v3',
      63,
    ]);
    for (const name of ['n'.repeat(64), '3-standard', 'standard v3']) {
      expect(() => parsePlatformId(name)).toThrow('is not a platform id. Give one such as "standard-v3".');
      expect(() => parseMachineType(name)).toThrow('is neither a name nor a URL');
    }
  });

  test('a name that is like no other gets no suggestion', () => {
    expect(() => identifyMachine('toaster')).toThrow(
      '"toaster" is not a machine type or platform that hostward knows. If it is a new one,',
    );
  });

  test('every name of the catalogs is taken as it stands', () => {
    for (const { example } of CATALOG) expect(identifyMachine(example)).toBe('gce');
    for (const name of [
      'custom-2-4096',
      'f1-micro',
      'g1-small',
      'e2-custom-micro-1024',
      'x4-480-6t-metal',
      'ct5lp-hightpu-4t',
    ])
      expect(identifyMachine(name)).toBe('gce');
    for (const platform of PLATFORMS.keys()) expect(identifyMachine(platform)).toBe('yandex');
  });

  test.each([
    ['n2-standrad-4', 'n2-standard-4'],
    ['e2-meduim', 'e2-medium'],
    ['n2dd-highmem-8', 'n2d-highmem-8'],
    ['a2highgpu-1g', 'a2-highgpu-1g'],
    ['standart-v3', 'standard-v3'],
    ['gpu-standard-v33', 'gpu-standard-v3'],
  ])('%s is a slip for %s', (slip, meant) => {
    expect(() => identifyMachine(slip)).toThrow(`Did you mean "${meant}"?`);
  });
});

describe('on any text', () => {
  const fragments = [
    'projects/',
    '/zones/',
    '/instances/',
    'demo',
    'n2',
    'custom',
    '-',
    '/',
    ':',
    '1',
    '.',
    's',
    'm',
    ' ',
  ];
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(...fragments) }));

  test.each([
    ['a duration', parseDuration],
    ['a Compute Engine id', GCE.parseVmId],
    ['a Yandex id', YANDEX.parseVmId],
    ['a machine type', parseMachineType],
    ['a platform', parsePlatformId],
  ])('%s is refused with advice, or read to a form that reads the same', (_, parse) => {
    fc.assert(
      fc.property(text, (given) => {
        let parsed;
        try {
          parsed = parse(given);
        } catch (error) {
          return error instanceof InvalidValue;
        }
        return parse(parsed) === parsed;
      }),
      SEEDED,
    );
  });

  test('a machine is identified, or refused with advice', () => {
    fc.assert(
      fc.property(text, (given) => {
        try {
          return ['gce', 'yandex'].includes(identifyMachine(given));
        } catch (error) {
          return error instanceof HostwardError;
        }
      }),
      SEEDED,
    );
  });
});

test('a quoted value is short, however deep it is', () => {
  const deep = JSON.parse('['.repeat(50_000) + ']'.repeat(50_000));
  expect(quote(deep)).toBe(`${'['.repeat(120)}…`);
});
