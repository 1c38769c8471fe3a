// Jest's globals on Mocha. Stryker's Mocha runner keeps modules loaded between mutants, and its Jest runner does not.
const { transformFileSync } = require('@swc/core');
const { expect } = require('expect');
const { bind } = require('jest-each');

require.extensions['.ts'] = (module, file) => {
  const options = {
    jsc: { target: 'es2022', parser: { syntax: 'typescript' } },
    module: { type: 'commonjs' },
  };
  module._compile(transformFileSync(file, options).code, file);
};
require('../support/offline.ts');

const withEach = (declare) => Object.assign(declare, { each: bind(declare, false) });

Object.assign(globalThis, {
  expect,
  test: withEach((title, body) => globalThis.it(title, body).timeout(0)),
  beforeAll: (hook) => globalThis.before(hook),
  afterAll: (hook) => globalThis.after(hook),
});

// Mocha sets its own globals anew for each file.
let describe;
Object.defineProperty(globalThis, 'describe', {
  get: () => describe,
  set(own) {
    describe = withEach(own);
  },
});

// A mutant that breaks the simulator is answered with 500s, and retries would back off for minutes.
const { setTimeout } = globalThis;
const LONGEST_BACKOFF_MS = 20_000;
globalThis.setTimeout = (callback, ms) => setTimeout(callback, ms > LONGEST_BACKOFF_MS ? ms : 0);
