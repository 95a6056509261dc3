import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { isDecrease } from '#domain/access/source';
import { NotFound } from '#infra/errors';
import { documentOf } from '#projector/features/catalog/catalog-document';
import { Link } from '#projector/features/links/link.command';
import { Unlink } from '#projector/features/links/unlink.command';
import { Reproject } from '#projector/features/replay/reproject.command';
import { adjustment } from '#simulator/payloads';
import { apply } from '../support/catalog.js';
import { event, t, update } from '../support/events.js';
import { catalogOf } from '../support/fold.js';
import { startLedger } from '../support/ledger.js';
import { CALLER } from '../support/open-ledger.js';
import { projectionOf, wipeProjection } from '../support/projection.js';
import { answersAfter, readSite } from '../support/site.js';

// Few ids and few seconds, so that ties and collisions are the rule.
const second = fc.integer({ min: 0, max: 6 });
const subscriptionId = fc.constantFrom('sub_a', 'sub_b', 'sub_c');
const account = fc.constantFrom('acme', 'zenith');

const subscriptionEvent = fc.record({
  id: subscriptionId,
  at: second,
  version: second,
  status: fc.constantFrom('active', 'active', 'trialing', 'past_due', 'paused', 'canceled', 'odd'),
  items: fc.uniqueArray(
    fc.record({
      priceId: fc.constantFrom('pri_1', 'pri_2', 'pri_3'),
      quantity: fc.integer({ min: 1, max: 3 }),
    }),
    { selector: (item) => item.priceId },
  ),
  token: fc.constantFrom(undefined, 'acme', 'zenith', 'forged'),
  isSimulated: fc.constantFrom(false, false, false, false, true),
});
const adjustmentEvent = fc.record({
  id: fc.constantFrom('adj_a', 'adj_b'),
  at: second,
  action: fc.constantFrom('refund', 'chargeback'),
  status: fc.constantFrom('pending_approval', 'approved', 'reversed'),
});
const adminStep = fc.oneof(
  fc.record({
    mappings: fc.dictionary(
      fc.constantFrom('pri_1', 'pri_2', 'pri_3', 'pro_all'),
      fc.constantFrom('pro', 'addon'),
    ),
  }),
  fc.record({ link: subscriptionId, account: fc.option(account) }),
);

/** A history's events, each once or more, shuffled among an admin's changes. */
const story = fc
  .tuple(
    fc.array(
      fc.oneof(
        { arbitrary: subscriptionEvent, weight: 6 },
        { arbitrary: adjustmentEvent, weight: 1 },
      ),
      { minLength: 1, maxLength: 16, size: 'max' },
    ),
    fc.array(fc.nat(), { maxLength: 6 }),
    fc.array(adminStep, { maxLength: 5, size: 'max' }),
  )
  .chain(([history, repeats, admin]) => {
    const events = history.map((facts, n) => ({ ...facts, n }));
    // Every other change meets the projectors at work. The rest wait for them, and are previewed.
    const changes = admin.map((step, n) => ({ ...step, isRacing: n % 2 === 1 }));
    const steps = [...events, ...repeats.map((n) => events[n % events.length]), ...changes];
    return fc.shuffledSubarray(steps, { minLength: steps.length });
  });

const on = (n, priceId) => ({
  id: 'sub_a',
  n,
  at: n,
  version: n,
  status: 'active',
  token: 'acme',
  items: [{ priceId }],
});
/** Too rare to be left to chance. */
const HOLD_THAT_ENDS = [
  { mappings: { pri_1: 'pro' } },
  on(1, 'pri_1'),
  on(2, 'pri_2'),
  { mappings: { pri_1: 'pro', pri_2: 'addon' } },
];

function payloadOf({ id, at, n, status, ...facts }, run, tokens) {
  const eventId = `${facts.isSimulated ? 'ntfsimevt' : 'evt'}_${run}_${n}`;
  if (facts.action) {
    return event(
      'adjustment.updated',
      at,
      adjustment({ id: id + run, action: facts.action, status }),
      eventId,
    );
  }
  return update(at, status, {
    id: id + run,
    eventId,
    updatedAt: t(facts.version),
    items: facts.items.map((item) => ({ ...item, productId: 'pro_all' })),
    customData: facts.token && { ledger_token: tokens[facts.token] },
  });
}

function operationOf({ mappings, link, account }, run, options) {
  if (link) {
    const input = { subscription_id: link + run, ...options };
    return account
      ? new Link({ ...input, account_id: account }, CALLER)
      : new Unlink(input, CALLER);
  }
  return apply(documentOf(catalogOf(mappings)), { force: true, ...options });
}

/** Makes an admin's change, and holds its preview against what the site then reads. */
async function previewThenChange(ledger, step, run, seen) {
  const before = await readSite(ledger);
  const preview = await ledger.run(operationOf(step, run, { dry_run: true }));
  expect(await readSite(ledger)).toEqual(before);
  const { fingerprint, shifts, needs_force } = preview;
  const unforced = needs_force === false;
  const done = await ledger.run(
    operationOf(step, run, { fingerprint, ...(unforced && { force: false }) }),
  );
  const after = await readSite(ledger);
  expect(done.shifts).toEqual(shifts);
  expect(after.answers).toEqual(answersAfter(before, shifts));

  const lowered = Object.keys(before.answers).filter(
    (key) => (after.answers[key] ?? 0) < before.answers[key],
  );
  if (lowered.length > 0) seen.add(unforced ? 'a hold ended' : 'a loss');
  if (!unforced) return;
  for (const { subscription_id, quantities } of shifts) {
    for (const { plan } of quantities.filter(isDecrease)) {
      expect(before.sources.get(subscription_id).held_plans).toContain(plan);
      expect(after.sources.get(subscription_id).plans).not.toEqual([]);
    }
  }
}

const ACCESS =
  'subscription_id, status, is_entitled, quantities, current_period_end, account_id, resource';

it('any delivery order, with admin changes in between, gives the tables of a reprojection, and each preview comes true', async () => {
  const ledger = await startLedger({ projectors: 2, catalog: {} });
  const [tokens] = await ledger.sql(`
    SELECT paddle.checkout_token('acme') AS acme, paddle.checkout_token('zenith', 'shop') AS zenith,
           'plt_forged' AS forged`);
  const statesSeen = new Set();
  const lastSubscriptions = [];
  let run = 0;

  const property = fc.asyncProperty(story, async (steps) => {
    run++;
    // Earlier stories would make nearly every change need force.
    await ledger.send(
      ...lastSubscriptions.splice(0).map((id) => update(99, 'canceled', { id, updatedAt: t(99) })),
    );
    lastSubscriptions.push(...['sub_a', 'sub_b', 'sub_c'].map((id) => id + run));
    for (const step of steps) {
      if ('n' in step) await ledger.send(payloadOf(step, run, tokens));
      else {
        const change = step.isRacing
          ? ledger.run(operationOf(step, run))
          : ledger.settled().then(() => previewThenChange(ledger, step, run, statesSeen));
        // A link is refused while none of its subscription's events has applied.
        await change.catch((error) => {
          if (!(error instanceof NotFound)) throw error;
        });
      }
    }
    await ledger.settled();
    const live = await projectionOf(ledger);
    for (const { state } of live.event_states) statesSeen.add(state);

    const followed = await ledger.sql(`
      SELECT * FROM (SELECT DISTINCT ON (subscription_id) ${ACCESS} FROM paddle.changes
                     ORDER BY subscription_id, position DESC) latest
      WHERE status IS NOT NULL ORDER BY 1`);
    expect(followed).toEqual(
      await ledger.sql(`SELECT ${ACCESS} FROM paddle.subscriptions ORDER BY 1`),
    );

    const feed = await ledger.sql('SELECT max(position) FROM paddle.changes');
    expect((await ledger.run(new Reproject({}, CALLER))).differing).toEqual([]);
    expect(await ledger.sql('SELECT max(position) FROM paddle.changes')).toEqual(feed);

    await wipeProjection(ledger);
    await ledger.run(new Reproject({}, CALLER));
    expect(await projectionOf(ledger)).toEqual(live);
  });
  await fc.assert(property, {
    seed: 20270102,
    numRuns: 40,
    examples: [[HOLD_THAT_ENDS]],
    endOnFailure: true,
  });

  expect(statesSeen).toEqual(
    new Set(['applied', 'failed', 'ignored', 'unmapped', 'a loss', 'a hold ended']),
  );
}, 180_000);
