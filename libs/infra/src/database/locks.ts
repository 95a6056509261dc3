import type { Sql } from './connection.js';

/** Advisory lock classes, far from the small numbers that a site would pick for its own. */
const BASE = 0x70_61_64_00;

/** Every lock lasts one transaction. Take them in this order. */
export const LOCKS = {
  migration: BASE,
  /** Held by the one projector that is at a step of an upgrade. */
  upgrade: BASE + 5,
  links: BASE + 6,
  /** One key for each account or entity that a simulated step is about. */
  simulation: BASE + 13,
  /** Exclusive while the catalog changes, shared while anything is folded. */
  catalog: BASE + 1,
  entity: BASE + 2,
  changeFeed: BASE + 3,
  checks: BASE + 4,
} as const;

export async function lock(tx: Sql, name: keyof typeof LOCKS): Promise<void> {
  await tx.query('SELECT pg_advisory_xact_lock($1, 0)', [LOCKS[name]]);
}

/** Takes the lock if it is free, and tells whether it was. */
export async function tryLock(tx: Sql, name: keyof typeof LOCKS): Promise<boolean> {
  return (
    (await tx.query('SELECT WHERE pg_try_advisory_xact_lock($1, 0)', [LOCKS[name]])).length > 0
  );
}

export async function lockShared(tx: Sql, name: keyof typeof LOCKS): Promise<void> {
  await tx.query('SELECT pg_advisory_xact_lock_shared($1, 0)', [LOCKS[name]]);
}
