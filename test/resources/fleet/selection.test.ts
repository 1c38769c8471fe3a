import fc from 'fast-check';
import { InvalidValue } from '../../../provider/policy/errors';
import { fleetId, parseFleetId, selectorOf } from '../../../provider/resources/fleet/selection';
import { MODELS } from '../../../provider/resources/model';

const parse = (id) => parseFleetId(MODELS.gce, id);
const SEEDED = { seed: 1, numRuns: 500 };

describe("a fleet's id", () => {
  test.each([
    ['demo/*', { all: true }],
    ['demo/*\n', { all: true }],
    [' demo/tier=web, env= ', { labels: { tier: 'web', env: '' } }],
    ['demo/team=a%2Fb%2Cc', { labels: { team: 'a/b,c' } }],
    ['demo/*/us-central1-a, us-east1-b', { all: true, zones: ['us-central1-a', 'us-east1-b'] }],
  ])('%j spells out %j', (id, selection) => {
    expect(parse(id)).toEqual({ project: 'demo', ...selection });
  });

  test('names a folder on Yandex Cloud', () => {
    expect(parseFleetId(MODELS.yandex, 'b1g/*')).toEqual({ folderId: 'b1g', all: true });
  });

  test.each([
    'demo',
    'demo/',
    'demo/tier',
    'demo/=web',
    'demo/a=1,',
    'demo/a=1,a=2',
    'demo/a=1&b=2',
    'demo/a=b=c',
    'demo/?a=1',
    'demo/a =1',
    'demo/a= 1',
    'demo/*,a=1',
    'demo/*/zone/more',
  ])('%j is refused, since it might select more than was meant', (id) => {
    expect(() => parse(id)).toThrow(
      `${JSON.stringify(id)} does not name a fleet. Give the project or folder`,
    );
  });

  test.each([
    ['/*', 'is not the id of a project'],
    ['demo/*/', 'is not the name of a zone'],
  ])('%j is refused for its part', (id, message) => {
    expect(() => parse(id)).toThrow(message);
  });

  test('is one for each selection, and gives it back, whatever its labels hold', () => {
    const text = (minLength) => fc.string({ unit: fc.constantFrom(...'aZ9_-*/,=&?%+. \\@é😀'), minLength });
    const zones = fc.option(fc.subarray(['a-1', 'b-2', 'c-3'], { minLength: 1 }), { nil: undefined });
    const property = fc.property(fc.dictionary(text(1), text(0)), zones, (labels, zones) => {
      const id = fleetId({ scope: 'demo', labels, zones });
      expect(selectorOf(MODELS.gce, parse(id))).toEqual({ scope: 'demo', labels, zones });
      expect(
        fleetId({ scope: 'demo', labels: Object.fromEntries(Object.entries(labels).reverse()), zones }),
      ).toBe(id);
    });
    fc.assert(property, SEEDED);
  });

  test('of any text gives a selection or a clear error', () => {
    const piece = fc.constantFrom('demo/', 'a=1', 'b', '__proto__', '%', '%2', '\ud800', '\0', ...'*/,=&? ');
    const property = fc.property(fc.string({ unit: piece, maxLength: 8 }), (rest) => {
      let selector;
      try {
        selector = selectorOf(MODELS.gce, parse(`demo/${rest}`));
      } catch (error) {
        return error instanceof InvalidValue;
      }
      expect(selectorOf(MODELS.gce, parse(fleetId(selector)))).toEqual(selector);
      return Object.keys(selector.labels).length > 0 || rest.startsWith('*');
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });
});
