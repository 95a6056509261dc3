const SPEC = '\\.spec\\.ts$';
const domainFiles = (...names) => `^libs/domain/src/(${names.join('|')})\\.ts$`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    // An import that is not resolved would slip past every rule below.
    forbid('imports-resolve', {}, { couldNotResolve: true }),
    forbid(
      'apps-stay-apart',
      { path: '^apps/([^/]+)/' },
      { path: '^(apps|cli)/', pathNot: '^apps/$1/' },
    ),
    forbid('libs-know-no-app', { path: '^(libs|migrations)/' }, { path: '^(apps|cli)/' }),
    forbid(
      'domain-is-pure',
      { path: '^libs/domain/' },
      {
        path: ['^(libs|migrations)/', 'node_modules/(@nestjs/|@types/pg/|pg/|pg-|typeorm/)'],
        pathNot: '^libs/domain/',
      },
    ),
    forbid(
      'webhook-knows-no-projection',
      { path: '^apps/webhook/', pathNot: SPEC },
      {
        path: '^libs/domain/',
        pathNot: domainFiles('signature', 'envelope', 'delivery', 'instant', 'json'),
      },
    ),
    // A simulator that shared our rules could not catch a mistake in them.
    forbid(
      'simulator-is-independent',
      { path: '^libs/simulator/', pathNot: SPEC },
      { path: '^libs/domain/', pathNot: domainFiles('signature') },
    ),
    forbid(
      'product-needs-no-test-code',
      { path: '^(apps|libs|cli|migrations)/', pathNot: SPEC },
      { path: ['^(test|bench|chaos|scripts)/', SPEC] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['source', 'import', 'require', 'node', 'default'],
    },
  },
};
