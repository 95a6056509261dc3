import type { VNode } from 'preact';
import { useFrame } from './frame.js';

/** To a subscription or a transaction in Paddle's dashboard, where alone it can be canceled or refunded. */
export function PaddleLink({ id }: { id: string }): VNode {
  const host = useFrame().environment === 'sandbox' ? 'sandbox-vendors' : 'vendors';
  const list = id.startsWith('txn_') ? 'transactions-v2' : 'subscriptions-v2';
  return (
    <a
      class="button"
      rel="noreferrer"
      href={`https://${host}.paddle.com/${list}/${encodeURIComponent(id)}`}
    >
      Open in Paddle
    </a>
  );
}
