import { InvalidInput, messageOf } from './errors.js';
import { refuseMistakenSecrets } from './mistaken-secrets.js';
import { readText } from './read-text.js';
import { SECRETS, Settings } from './settings.js';
import { validate } from './validate.js';
import type { Variables } from './variables.js';

export function loadSettings(variables: Variables): Settings {
  const given: Variables = {};
  for (const name of Object.keys(new Settings())) {
    const value = valueOf(name, variables);
    if (value) given[name] = value;
  }

  const settings = validate(Settings, given);
  refuseMistakenSecrets(settings);
  // The Dockerfile sets this.
  if (variables.PADDLE_LEDGER_IMAGE && !given.DATABASE_URL) {
    throw new InvalidInput(
      'DATABASE_URL is required in the container image: a local database would vanish with the ' +
        'container, and its events with it. Set it to a PostgreSQL that keeps its data.',
    );
  }
  if (given.DATABASE_URL && !given.PADDLE_ENVIRONMENT) {
    throw new InvalidInput(
      'PADDLE_ENVIRONMENT is required with DATABASE_URL. Set it to sandbox or production.',
    );
  }
  if (given.CHANGES_URL && !given.CHANGES_SECRET) {
    throw new InvalidInput(
      'CHANGES_SECRET is required with CHANGES_URL. Make one with "whsec_$(openssl rand -base64 32)".',
    );
  }
  return settings;
}

function valueOf(name: string, variables: Variables): string | undefined {
  const value = variables[name]?.trim();
  const file = SECRETS.includes(name) && variables[`${name}_FILE`];
  if (!file) return value;
  if (value) throw new InvalidInput(`${name} and ${name}_FILE are both set. Keep one.`);
  try {
    const secret = readText(file).trim();
    if (!secret) throw new Error(`${file} is empty.`);
    return secret;
  } catch (error) {
    throw new InvalidInput(`${name}_FILE: ${messageOf(error)}`);
  }
}
