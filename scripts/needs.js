import { ensureProgram } from './package-managers.js';
import { fail, hasCommand, say } from './shell.js';

async function postgres() {
  const { findBinDir } = await import('#local-postgres/binaries');
  let problem;
  const present = ensureProgram({
    title: 'PostgreSQL',
    packages: {
      apt: 'postgresql',
      dnf: 'postgresql-server',
      brew: 'postgresql@17',
      conda: 'postgresql',
    },
    isPresent() {
      try {
        return Boolean(findBinDir());
      } catch (error) {
        problem = error.message;
        return false;
      }
    },
  });
  if (!present) fail(problem);
}

async function database() {
  const { ambientVariables } = await import('#infra/variables');
  let variables;
  try {
    variables = ambientVariables();
  } catch (error) {
    fail(error.message);
  }
  if (!variables.DATABASE_URL && !variables.DATABASE_URL_FILE) await postgres();
}

/** Only some tests use it, so the rest still run where it cannot be installed. */
const testProgram = (title, name) => () => {
  const packages = { apt: name, dnf: name, brew: name };
  if (ensureProgram({ title, packages, isPresent: () => hasCommand(name) })) return;
  say(`${title} could not be installed. Its tests will fail until \`${name}\` is on the PATH.`);
};

/** What a script can ask `set-up.js` for. */
export const NEEDS = {
  postgres,
  database,
  chromium: testProgram('Chromium', 'chromium'),
  pgbouncer: testProgram('PgBouncer', 'pgbouncer'),
};
