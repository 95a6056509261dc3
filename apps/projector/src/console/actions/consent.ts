import { fingerprintOf } from '#domain/access/fingerprint';
import { type Losses, LossRefused } from '../../operation/consent.js';
import { type Confirmation, type JobResult, summarize } from '../job-result.js';
import type { Fields } from '../paths.js';

/**
 * A form's input for a change that can take access. A form with no fingerprint showed no losses, so
 * it consents to none.
 */
export function withConsent(input: Fields): Fields {
  return { fingerprint: fingerprintOf([]), ...input };
}

/** The form that makes a change for real, for exactly these losses. */
export function confirmation(
  { label, to }: Pick<Confirmation, 'label' | 'to'>,
  input: Fields,
  { fingerprint, needs_force }: Losses,
): Confirmation {
  const { dry_run, force, ...fields } = input;
  return { label, to, fields: { ...fields, fingerprint }, needsForce: needs_force };
}

/** Shows the losses that a change was refused for, and asks. Any other error passes through. */
export function askAbout(
  error: unknown,
  form: Pick<Confirmation, 'label' | 'to'>,
  input: Fields,
): JobResult {
  if (!(error instanceof LossRefused)) throw error;
  return {
    tone: 'bad',
    headline: 'Check who would lose what',
    detail: error.message,
    diffs: summarize(error.losses.shifts),
    confirm: confirmation(form, input, error.losses),
  };
}
