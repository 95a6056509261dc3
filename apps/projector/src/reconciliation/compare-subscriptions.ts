import type { NewEvent } from '#infra/append-events';
import type { AccessWatch } from '../projection/access-watch.js';
import { countHeld, driftOf, type Held, readHeld } from './drift.js';
import { MAX_REPORTED } from './fetch-events.js';
import { type Listed, listSubscriptions } from './list-subscriptions.js';
import { type Run, takeIn } from './run.js';
import { snapshotOf } from './snapshot.js';

export interface Compared {
  subscriptions_listed: number;
  subscriptions_held: number;
  repaired: number;
  /** The first thousand of them, with the fields that differed. */
  repairs: { subscription_id: string; fields: string[] }[];
}

/** Compares every subscription of Paddle's with ours, and logs a snapshot where they differ. */
export async function compareSubscriptions(run: Run, access: AccessWatch): Promise<Compared> {
  const total = { subscriptions_listed: 0, repaired: 0 };
  const repairs: Compared['repairs'] = [];

  for await (const page of listSubscriptions(run, 'Comparing')) {
    const held = await readHeld(
      run.database,
      page.map(({ id }) => id),
    );
    const drifted = page
      .map((listed) => ({ ...listed, fields: driftOf(held.get(listed.id), listed.facts) }))
      .filter(({ fields }) => fields.length > 0);
    await access.watch(drifted.map(({ id }) => id));
    await takeIn(
      run,
      'snapshot',
      drifted.map((listed) => repairOf(listed, held.get(listed.id))),
    );

    total.subscriptions_listed += page.length;
    // An unreadable snapshot repairs nothing. The fold flags it as a failed event.
    for (const { id, fields } of drifted.filter(({ facts }) => !facts.problem)) {
      if (total.repaired++ < MAX_REPORTED) repairs.push({ subscription_id: id, fields });
    }
  }
  return { ...total, subscriptions_held: await countHeld(run.database), repairs };
}

/** Within one version the same snapshot may be in the log already, behind the one it must beat. */
function repairOf(listed: Listed, held: Held | undefined): NewEvent {
  const isSameVersion = held?.version === listed.facts.updated_at && !listed.facts.problem;
  return snapshotOf(listed, isSameVersion ? held.last_event_id : undefined);
}
