// What an admin can choose among. The command's help lists these without loading the projector.

/** The most pressing first. */
export const ATTENTION_KINDS = [
  'unmapped_price',
  'failed_event',
  'link_conflict',
  'invalid_token',
  'chargeback',
  'refund',
  'duplicate_subscription',
  'unpaid',
  'overdue',
  'unlisted',
  'unlinked',
] as const;

/** What can be explained. */
export const SUBJECT_KINDS = ['subscription', 'transaction', 'customer', 'account'] as const;

/** What a database role can be for. */
export const PARTS = ['site', 'webhook'] as const;
