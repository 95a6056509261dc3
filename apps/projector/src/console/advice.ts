import type { Advice } from '../operation/refusal-codes.js';

/** What a refusal leaves to do here, where there are buttons and no flags. */
export const CONSOLE_ADVICE: Advice = {
  item_changed: 'Go back to see it as it is now.',
  list_changed: 'Go back to see it as it is now.',
  key_reused: 'Maintenance lists what was done. Send this again only if you want both.',
  needs_force: 'Preview it again, and tick the box if you mean it.',
  no_running_grant: 'It may have ended since the page was opened.',
  not_dismissed: 'It may have been brought back since the page was opened.',
  not_listed: 'It may have gone since the page was opened.',
  result_unknown: 'Look under Maintenance before you send it again.',
  unknown_id: 'If Paddle has it, reconcile from the overview.',
  unknown_subscriptions: 'If Paddle has it, reconcile from the overview first.',
};
