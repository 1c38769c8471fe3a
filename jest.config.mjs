const ESM_ONLY_PACKAGES = ['p-limit', 'p-retry', 'yocto-queue', 'is-network-error'];

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  transformIgnorePatterns: [`/node_modules/(?!(${ESM_ONLY_PACKAGES.join('|')})/)`, '<rootDir>/dist/'],
  setupFiles: ['<rootDir>/test/support/offline.ts'],
  // Engine tests spend their time in child processes, so every core gets a worker.
  maxWorkers: '100%',
  testTimeout: 300_000,
};
