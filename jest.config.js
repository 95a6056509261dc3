const swc = {
  jsc: {
    target: 'es2023',
    parser: { syntax: 'typescript', tsx: true, decorators: true },
    transform: {
      legacyDecorator: true,
      decoratorMetadata: true,
      useDefineForClassFields: false,
      react: { runtime: 'automatic', importSource: 'preact' },
    },
  },
};

export default {
  testMatch: ['**/*.spec.ts'],
  roots: ['apps', 'libs', 'cli', 'test'],
  testTimeout: 60_000,
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
  testEnvironmentOptions: { customExportConditions: ['source', 'node'] },
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.(ts|tsx|js)$': ['@swc/jest', swc] },
  // Fastify's packages require() these ES modules, which Jest cannot do before Node 24.9.
  transformIgnorePatterns: [
    '^(?!.*/node_modules/(path-to-regexp|cookie|content-disposition)/).*/node_modules/',
  ],
};
