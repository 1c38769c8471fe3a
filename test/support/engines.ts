import { findEngine, howToGet } from '../../scripts/engines/engines';

/** `describe` for tests that need real engines. Without one they are skipped by name, and under CI they fail. */
export function describeWith(engines, title, tests) {
  const missing = engines.filter((engine) => !findEngine(engine));
  if (missing.length === 0) return describe(title, tests);
  if (process.env.CI !== 'true') return describe.skip(`${title} (needs ${missing.join(', ')})`, tests);
  return test(title, () => {
    throw new Error(missing.map(howToGet).join('\n'));
  });
}
