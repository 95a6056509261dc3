import { existsSync } from 'node:fs';
import { parse } from 'dotenv';
import { InvalidInput } from './errors.js';
import { readText } from './read-text.js';
import { SECRETS } from './settings.js';

export type Variables = Record<string, string | undefined>;

/** The process's environment, over the `.env` file of the current folder. */
export function ambientVariables(): Variables {
  return overDotEnv(process.env, existsSync('.env') ? readText('.env') : '');
}

/** An empty variable counts as unset, so it hides nothing that the file says. */
export function overDotEnv(environment: Variables, dotEnv: string): Variables {
  const given = withoutBlanks(environment);
  const cut = cutSecrets(dotEnv).find((name) => !given[name]);
  if (cut) {
    throw new InvalidInput(
      `${cut} in .env has a #, which starts a comment and cuts the value short. ` +
        'Put the value in single quotes, or a space before the comment.',
    );
  }
  return { ...withoutBlanks(parse(dotEnv)), ...given };
}

function withoutBlanks(variables: Variables): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value?.trim()));
}

/** The secrets whose value dotenv cuts short at a # that has no space before it. */
function cutSecrets(dotEnv: string): string[] {
  const [read, whole] = [parse(dotEnv), parse(dotEnv.replace(/(?<=\S)#/g, '\0'))];
  return SECRETS.filter((name) => whole[name]?.startsWith(`${read[name]}\0`));
}
