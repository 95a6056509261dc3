import { expect } from '@jest/globals';

/** The projection, in the shape and order of a simulation's `truth()`. */
export async function rowsLikeTruth(sql) {
  const rows = await sql(`
    SELECT subscription_id, customer_id, status, is_entitled, plans, held_plans,
           current_period_start, current_period_end, scheduled_change_action, scheduled_change_at,
           custom_data
    FROM paddle.subscriptions ORDER BY subscription_id`);
  const date = (instant) => instant && new Date(instant);
  return rows.map((row) => ({
    ...row,
    current_period_start: date(row.current_period_start),
    current_period_end: date(row.current_period_end),
    scheduled_change_at: date(row.scheduled_change_at),
  }));
}

export async function expectTruth(sql, simulation) {
  const rows = await sql('SELECT * FROM paddle.subscriptions ORDER BY subscription_id');
  expect(rows).toMatchObject([...simulation.truth()]);
}
