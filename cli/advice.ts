import type { Advice } from '#projector';

/** What a refusal leaves to do in a terminal. */
export const COMMAND_ADVICE: Advice = {
  item_changed: '"paddle-ledger attention" shows it as it is now.',
  not_dismissed: '"paddle-ledger attention --dismissed" lists those that are.',
  needs_force: 'If you mean it, repeat it with --force.',
  no_running_grant: '"paddle-ledger explain" lists its grants.',
  not_listed: '"paddle-ledger attention" lists them all.',
  unknown_id: 'If Paddle has it, run "paddle-ledger import".',
  unknown_subscriptions: 'If Paddle has it, run "paddle-ledger import" first.',
};
