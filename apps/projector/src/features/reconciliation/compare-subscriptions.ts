import type { NewEvent } from '#infra/database/append-events';
import { countOurs, driftOf, type OurSubscription, readOurs } from './drift.js';
import { MAX_REPORTED } from './fetch-events.js';
import { type Listed, listSubscriptions } from './list-subscriptions.js';
import type { Reconciled } from './reports.js';
import { type Run, takeIn } from './run.js';
import { snapshotOf } from './snapshot.js';

type Compared = Required<
  Pick<Reconciled, 'subscriptions_listed' | 'subscriptions_held' | 'repaired' | 'repairs'>
>;

/** Compares every subscription of Paddle's with ours, and logs a snapshot where they differ. */
export async function compareSubscriptions(run: Run): Promise<Compared> {
  const total = { subscriptions_listed: 0, repaired: 0 };
  const repairs: Compared['repairs'] = [];

  for await (const page of listSubscriptions(run, 'Comparing')) {
    const ours = await readOurs(
      run.engine,
      page.map(({ id }) => id),
    );
    const drifted = page
      .map((listed) => ({ ...listed, fields: driftOf(ours.get(listed.id), listed.facts) }))
      .filter(({ fields }) => fields.length > 0);
    for (const { id } of drifted) run.changed.add(id);
    await takeIn(
      run,
      'snapshot',
      drifted.map((listed) => repairOf(listed, ours.get(listed.id))),
    );

    total.subscriptions_listed += page.length;
    // An unreadable snapshot repairs nothing. The fold flags it as a failed event.
    for (const { id, fields } of drifted.filter(({ facts }) => !facts.problem)) {
      if (total.repaired++ < MAX_REPORTED) repairs.push({ subscription_id: id, fields });
    }
  }
  return { ...total, subscriptions_held: await countOurs(run.database), repairs };
}

/** Within one version the same snapshot may be in the log already, behind the one it must beat. */
function repairOf(listed: Listed, ours: OurSubscription | undefined): NewEvent {
  const isSameVersion = ours?.version === listed.facts.updated_at && !listed.facts.problem;
  return snapshotOf(listed, isSameVersion ? ours.last_event_id : undefined);
}
