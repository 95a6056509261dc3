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

const shared = {
  testEnvironmentOptions: { customExportConditions: ['source', 'node'] },
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.(ts|tsx|js)$': ['@swc/jest', swc] },
  // Fastify's packages require() these ES modules, which Jest cannot do before Node 24.9.
  transformIgnorePatterns: [
    '^(?!.*/node_modules/(path-to-regexp|cookie|content-disposition)/).*/node_modules/',
  ],
};

const withPostgres = {
  globalSetup: './test/support/global-setup.js',
  globalTeardown: './test/support/global-teardown.js',
};
const project = (displayName, roots, more) => ({
  ...shared,
  displayName,
  roots,
  testMatch: ['**/*.spec.ts'],
  ...more,
});

export default {
  testTimeout: 60_000,
  // Much of a test is spent waiting for PostgreSQL, so one worker a core is not too many.
  maxWorkers: '100%',
  projects: [
    // Rules, beside their source. They need no database and no build.
    project('unit', ['apps', 'libs', 'cli']),
    // SQL and operations, on a real PostgreSQL with no app running.
    project('database', ['test/database'], withPostgres),
    // Whole jobs, through the running apps, the built command and a browser.
    project('e2e', ['test/e2e'], withPostgres),
  ],
};
