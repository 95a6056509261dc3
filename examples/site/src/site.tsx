import { Hono } from 'hono';
import { Billing, running } from './billing.js';
import {
  CHECKOUT_SCRIPT,
  PaddleCheckout,
  type PaddleSandbox,
  SimulatedCheckout,
} from './checkout.js';
import { type Ledger, NoAnswer } from './ledger.js';
import { Page } from './page.js';
import { pretendSignIn, type SignedIn } from './pretend-sign-in.js';

const PLAN = 'pro';

export interface Options {
  ledger: Ledger;
  paddle?: PaddleSandbox;
  waitSeconds?: number;
}

export function createSite({ ledger, paddle, waitSeconds = 20 }: Options): Hono<SignedIn> {
  const site = new Hono<SignedIn>();
  site.use((c, next) => {
    c.header('cache-control', 'no-store');
    return next();
  });
  site.route('/', pretendSignIn);

  site.get('/', async (c) => {
    const { account } = c.var;
    if (await ledger.isEntitled(account, PLAN)) {
      return c.html(
        <Page title="How to paddle straight" account={account}>
          <p>Turn your torso, and let your arms follow.</p>
        </Page>,
      );
    }
    return c.html(
      <Page title="For subscribers" account={account}>
        <p>
          This article needs the plan {PLAN}. <a href="/checkout">Subscribe</a>
        </p>
      </Page>,
      402,
    );
  });

  site.get('/checkout', async (c) => {
    const { account } = c.var;
    const summary = await ledger.account(account);
    // Paddle would sell the plan again, also to someone who has only paused it.
    const hasPlan =
      summary.entitlements.some(({ plan }) => plan === PLAN) ||
      running(summary).some(({ plans }) => plans.includes(PLAN));
    if (hasPlan) return c.redirect('/billing');
    return c.html(
      <Page title="Checkout" account={account}>
        {paddle ? (
          <PaddleCheckout {...paddle} ledgerToken={await ledger.checkoutToken(account)} />
        ) : (
          <SimulatedCheckout account={account} plan={PLAN} />
        )}
      </Page>,
    );
  });

  site.get('/checkout.js', (c) =>
    c.body(CHECKOUT_SCRIPT, 200, { 'content-type': 'text/javascript' }),
  );

  // The buyer can be here before Paddle's webhook is.
  site.get('/thanks', async (c) => {
    const { account } = c.var;
    if (await ledger.isEntitled(account, PLAN, waitSeconds)) {
      return c.html(
        <Page title="Thank you" account={account}>
          <p>
            Your plan is ready. <a href="/">Read the article</a>
          </p>
        </Page>,
      );
    }
    return c.html(
      <Page title="Not confirmed yet" account={account}>
        <p>
          If you have paid, do not pay again. <a href="/thanks">Check once more</a>
        </p>
      </Page>,
      202,
    );
  });

  site.get('/billing', async (c) => {
    const { account } = c.var;
    const [summary, payments] = await Promise.all([
      ledger.account(account),
      ledger.payments(account, c.req.query('after')),
    ]);
    return c.html(
      <Page title="Billing" account={account}>
        <Billing account={summary} payments={payments} />
      </Page>,
    );
  });

  // An outage is not a "no": a payer must never be asked to pay again.
  site.onError((error, c) => {
    console.error(error instanceof NoAnswer ? error.message : error);
    if (!(error instanceof NoAnswer)) return c.text('Something went wrong.', 500);
    return c.html(
      <Page title="Please try again" account={c.var.account}>
        <p>We could not look up your account. If you have paid, do not pay again.</p>
      </Page>,
      503,
    );
  });
  return site;
}
