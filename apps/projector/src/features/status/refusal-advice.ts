import { type Refusal, REFUSALS } from '#domain/log/delivery';

const UNKNOWN = "This version does not know that cause. The webhook app's log has more.";

/** What to do about a refused delivery. A webhook app of a newer version may store any cause. */
export function refusalAdvice(cause: string): string {
  return Object.hasOwn(REFUSALS, cause) ? REFUSALS[cause as Refusal].advice : UNKNOWN;
}
