import type { FC } from 'hono/jsx';

export interface PaddleSandbox {
  clientToken: string;
  priceId: string;
}

/** Its values come from the button's attributes, so that no text is ever pasted into a script. */
export const CHECKOUT_SCRIPT = `
const button = document.querySelector('#pay');
const { clientToken, priceId, ledgerToken } = button.dataset;
Paddle.Environment.set('sandbox');
Paddle.Initialize({ token: clientToken });
button.onclick = () =>
  Paddle.Checkout.open({
    items: [{ priceId, quantity: 1 }],
    customData: { ledger_token: ledgerToken },
    settings: { successUrl: location.origin + '/thanks' },
  });
`;

export const PaddleCheckout: FC<PaddleSandbox & { ledgerToken: string }> = (props) => (
  <>
    <button
      id="pay"
      data-client-token={props.clientToken}
      data-price-id={props.priceId}
      data-ledger-token={props.ledgerToken}
    >
      Pay
    </button>
    <script src="https://cdn.paddle.com/paddle/v2/paddle.js" />
    <script src="/checkout.js" />
  </>
);

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export const SimulatedCheckout: FC<{ account: string; plan: string }> = ({ account, plan }) => (
  <>
    <p>
      Paddle is not set up. Open <a href="/thanks">the thank-you page</a>, and pay while it waits:
    </p>
    <pre>
      npx paddle-ledger simulate subscribe --account {shellWord(account)} --plan {plan}
    </pre>
  </>
);
