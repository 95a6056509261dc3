import type { VNode } from 'preact';
import { pathWith } from '../paths.js';
import { CustomerLink, EventLink, SubscriptionLink, TransactionLink } from './values.js';

export function AdjustmentLink({ id }: { id: string }): VNode {
  return (
    <a class="id" href={pathWith('/events', { subscription: id })}>
      {id}
    </a>
  );
}

const LINKS = {
  adj: AdjustmentLink,
  ctm: CustomerLink,
  evt: EventLink,
  sub: SubscriptionLink,
  txn: TransactionLink,
};
const PADDLE_ID = new RegExp(`\\b((?:${Object.keys(LINKS).join('|')})_\\w+)`);

/** Links the Paddle ids in a text. Not for a plan or an account, whose name may look like one. */
export function WithLinks({ children }: { children: string }): VNode {
  return (
    <>
      {children.split(PADDLE_ID).map((part, index) => {
        if (index % 2 === 0) return part;
        const Link = LINKS[part.slice(0, 3) as keyof typeof LINKS];
        return <Link id={part} />;
      })}
    </>
  );
}
