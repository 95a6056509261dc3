import type { Sql } from './connection.js';

/** Advisory lock classes, far from the small numbers that a site would pick for its own. */
const BASE = 0x70_61_64_00;

/** Every lock lasts one transaction. Take them in this order. */
export const LOCKS = {
  migration: BASE,
  /** Exclusive while the catalog changes, shared while anything is folded. */
  catalog: BASE + 1,
  entity: BASE + 2,
  changeFeed: BASE + 3,
  checks: BASE + 4,
} as const;

export async function lock(tx: Sql, name: keyof typeof LOCKS): Promise<void> {
  await tx.query('SELECT pg_advisory_xact_lock($1, 0)', [LOCKS[name]]);
}
