import pg from 'pg';
import { messageOf } from '../errors.js';

/** Nothing is wrong with the request. The database cannot serve it now, and may later. */
export class DatabaseUnavailable extends Error {
  /** The SQLSTATE, if the server answered at all. */
  readonly code?: string;

  constructor(cause: unknown) {
    super(`The database is unavailable: ${messageOf(cause)}`);
    if (cause instanceof pg.DatabaseError) this.code = cause.code;
  }
}

/** Someone else holds a lock. The connection itself is sound. */
export class Contended extends DatabaseUnavailable {}

/** A lock timeout, a deadlock, a serialization failure. */
const CONTENDED = /^(55P03|40...)$/;
/** Connection, sign-in, missing database, resources, shutdown, I/O, read-only, wrong state. */
const UNAVAILABLE = /^(08|28|3D|53|57|58|25006|25P03|55000)/;

/** Sorts what pg throws. An error that is about the statement itself passes through. */
export function classify(error: unknown): Error {
  if (!(error instanceof pg.DatabaseError)) return new DatabaseUnavailable(error);
  if (CONTENDED.test(error.code ?? '')) return new Contended(error);
  return UNAVAILABLE.test(error.code ?? '') ? new DatabaseUnavailable(error) : error;
}

/** Whether the connection or the server is at fault, so that no other statement would do better. */
export function isOutage(error: unknown): boolean {
  return error instanceof DatabaseUnavailable && !(error instanceof Contended);
}
