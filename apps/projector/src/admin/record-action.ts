import type { Sql } from '#infra/database/connection';
import type { Caller } from './caller.js';

/** Adds to the append-only record of admin actions. */
export async function recordAction(
  sql: Sql,
  { actor }: Caller,
  action: string,
  detail: object,
): Promise<void> {
  await sql.query('INSERT INTO paddle.admin_actions (actor, action, detail) VALUES ($1, $2, $3)', [
    actor,
    action,
    JSON.stringify(detail),
  ]);
}
