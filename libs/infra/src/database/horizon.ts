/**
 * SQL for a minute from now. A stored time beyond this was written while the clock ran fast, so
 * queries treat it as unknown: it is no proof of a check, and no reason to wait. The minute allows
 * for a row that commits after the reading statement began. `paddle.status` uses the same limit.
 */
export const HORIZON = "(statement_timestamp() + interval '1 minute')";
