import { findEngine, findOnPath, howToGet } from '../../scripts/engines/engines';

function describeUnless(missing, advice, title, tests) {
  if (missing.length === 0) return describe(title, tests);
  if (process.env.CI !== 'true') return describe.skip(`${title} (needs ${missing.join(', ')})`, tests);
  return test(title, () => {
    throw new Error(missing.map(advice).join('\n'));
  });
}

/** `describe` for tests that need real engines. Without one they are skipped by name, and under CI they fail. */
export function describeWith(engines, title, tests) {
  const missing = engines.filter((engine) => !findEngine(engine));
  return describeUnless(missing, howToGet, title, tests);
}

/** The same for programs that come from the system's packages. */
export function describeWithPrograms(programs, title, tests) {
  const missing = programs.filter((program) => !findOnPath(program));
  return describeUnless(missing, (program) => `${program} is not on PATH.`, title, tests);
}
