/** A survivor pays for every test that reaches it, so the slow ones stay out. */
const SLOW_TESTS = ['the manual', 'hiding values', 'driven like Terraform: false'];

export default {
  mutate: ['provider/policy/**/*.ts', 'provider/resources/**/*.ts'],
  testRunner: 'mocha',
  mochaOptions: {
    require: ['test/mutation/jest-globals.cjs'],
    spec: [
      'test/policy/**/*.test.ts',
      'test/check/official.test.ts',
      'test/check/own.test.ts',
      'test/resources/**/*.test.ts',
      'test/sdk/recommend.test.ts',
    ],
    grep: `^(?!.*(${SLOW_TESTS.join('|')}))`,
  },
  coverageAnalysis: 'perTest',
  // Tables and descriptions are built as a module loads, so each of their mutants would cost a whole run.
  ignoreStatic: true,
  concurrency: 1,
  timeoutMS: 20_000,
  incremental: true,
  incrementalFile: '.cache/mutation.json',
  disableTypeChecks: false,
  ignorePatterns: ['.engines', '.cache', 'dist', 'sdk/cdktf', 'tsconfig.json'],
  tempDirName: '.cache/stryker',
  reporters: ['progress-append-only', 'clear-text'],
  clearTextReporter: { reportTests: false, logTests: false },
};
