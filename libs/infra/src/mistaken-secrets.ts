import { InvalidInput } from './errors.js';
import { type Settings, TOKENS } from './settings.js';

/** What the docs of any release print in place of a secret. Everybody knows these. */
const PLACEHOLDER = /^(pdl_ntfset_(…|\.*)|your-destination-key|a-long-random-string|OLD|NEW)$/;

/**
 * Refuses what is surely not the secret that was meant. A mistaken webhook secret would look
 * healthy and refuse every delivery. Any other shape passes, since Paddle may change its own.
 */
export function refuseMistakenSecrets(settings: Settings): void {
  for (const name of TOKENS) {
    if (PLACEHOLDER.test(settings[name] ?? '')) {
      throw new InvalidInput(
        `${name} is a placeholder from the docs. Make a token with "openssl rand -hex 24".`,
      );
    }
    const first = TOKENS.find((other) => settings[other] === settings[name]);
    if (settings[name] && first !== name) {
      throw new InvalidInput(
        `${name} must differ from ${first}, or each opens what the other does.`,
      );
    }
  }
  for (const secret of settings.PADDLE_WEBHOOK_SECRET ?? []) {
    const mistake = mistakeIn(secret, settings.PADDLE_API_KEY);
    if (mistake) {
      throw new InvalidInput(
        `PADDLE_WEBHOOK_SECRET holds ${mistake}. Copy the destination's secret key, which starts ` +
          'with pdl_ntfset_, from Events > Notifications in Paddle.',
      );
    }
  }
}

function mistakeIn(secret: string, apiKey: string | undefined): string | undefined {
  if (PLACEHOLDER.test(secret)) return 'a placeholder from the docs';
  if (secret === apiKey || /^pdl_(live|sdbx)_apikey_/.test(secret)) return 'an API key';
  if (secret.startsWith('ntfset_')) return "a destination's id";
  return undefined;
}
