import type { AdjustedItem, AdjustmentOptions } from '../payloads.js';
import { choose, type Random } from '../random.js';
import type { SoldItem } from './money.js';

export interface Line {
  itemId: string;
  item: SoldItem;
  total: number;
  tax: number;
}

export interface Adjustment {
  action: string;
  /** Without them it covers the whole transaction. */
  items?: AdjustedItem[];
  /** How it is left, if not `approved`. One that is `reversed` is so by the next adjustment. */
  status?: AdjustmentOptions['status'];
  /** It waits for Paddle's approval first. */
  isReviewed?: boolean;
}

/** What follows a sale. Each story states its own outcome, so the truth adds up no adjustments. */
export interface Aftermath {
  adjustments: Adjustment[];
  /** The money that the buyer is left with, in minor units. */
  refunded: number;
  /** The lines that went back whole. */
  returned: readonly Line[];
}

/** All the lines, and the one that a partial adjustment is about. */
type Story = (lines: readonly Line[], line: Line) => Aftermath;

const REFUND: Adjustment = { action: 'refund', isReviewed: true };

const STORIES = {
  nothing: () => kept(),
  refund: (lines) => allReturned(lines, REFUND),
  instantRefund: (lines) => allReturned(lines, { action: 'refund' }),
  pendingRefund: () => kept({ ...REFUND, status: 'pending_approval' }),
  rejectedRefund: () => kept({ ...REFUND, status: 'rejected' }),
  lineRefund: (_, line) => allReturned([line], refundOf(line, 'full', line.total)),
  refundInParts: (_, line) =>
    allReturned(
      [line],
      refundOf(line, 'partial', 100),
      refundOf(line, 'partial', line.total - 100),
    ),
  nearlyAllRefunded: (_, line) => ({
    ...kept(refundOf(line, 'partial', line.total - 1), {
      ...refundOf(line, 'partial', 1),
      status: 'rejected',
    }),
    refunded: line.total - 1,
  }),
  taxRefund: (_, line) => ({ ...kept(refundOf(line, 'tax', line.tax)), refunded: line.tax }),
  taxThenTheRest: (_, line) =>
    allReturned(
      [line],
      refundOf(line, 'tax', line.tax),
      refundOf(line, 'partial', line.total - line.tax),
    ),
  chargeback: (lines) => allReturned(lines, { action: 'chargeback' }),
  chargebackReversed: () => kept(...reversed({ action: 'chargeback' })),
  secondChargeback: (lines) =>
    allReturned(lines, ...reversed({ action: 'chargeback' }), { action: 'chargeback' }),
  warning: (lines) => allReturned(lines, { action: 'chargeback_warning' }),
  warningReversed: () => kept(...reversed({ action: 'chargeback_warning' })),
  credit: (_, line) => kept(creditOf(line)),
  creditReversed: (_, line) => kept(...reversed(creditOf(line))),
} satisfies Record<string, Story>;

export type StoryName = keyof typeof STORIES;

const EACH_ONCE = Object.fromEntries(Object.keys(STORIES).map((name) => [name, 1]));

/** Purchases go back far more often than in life, so that a small simulation has every story. */
export function chooseStory(lines: readonly Line[], isPaid: boolean, random: Random): StoryName {
  const hasPurchase = lines.some((line) => line.item.isOneTime);
  if (!isPaid) return choose({ nothing: 85, credit: 15 }, random);
  if (totalOf(lines) === 0) return choose({ nothing: 80, refund: hasPurchase ? 20 : 0 }, random);
  return choose<StoryName>({ ...EACH_ONCE, nothing: hasPurchase ? 24 : 600 }, random);
}

export function tell(story: StoryName, lines: readonly Line[], random: Random): Aftermath {
  const charged = lines.filter((line) => line.total > 0);
  const told: Story = STORIES[story];
  return told(lines, charged[Math.floor(random() * charged.length)] ?? lines[0]!);
}

export function totalOf(lines: readonly Line[]): number {
  return lines.reduce((sum, line) => sum + line.total, 0);
}

function kept(...adjustments: Adjustment[]): Aftermath {
  return { adjustments, refunded: 0, returned: [] };
}

function allReturned(lines: readonly Line[], ...adjustments: Adjustment[]): Aftermath {
  return { adjustments, refunded: totalOf(lines), returned: lines };
}

function refundOf({ itemId }: Line, type: AdjustedItem['type'], amount: number): Adjustment {
  return { ...REFUND, items: [{ itemId, type, amount }] };
}

function creditOf({ itemId, total }: Line): Adjustment {
  return { action: 'credit', items: [{ itemId, type: 'full', amount: total }] };
}

function reversed(original: Adjustment): Adjustment[] {
  return [
    { ...original, status: 'reversed' },
    { ...original, action: `${original.action}_reverse` },
  ];
}
