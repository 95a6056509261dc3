/**
 * SQL for the latest time that a sound clock can have stored. A later one was written while the
 * clock was fast, so it proves nothing and delays nothing. The minute allows for a commit that
 * overtakes the statement that reads it. The views behind `paddle.status` allow the same.
 */
export const HORIZON = "(statement_timestamp() + interval '1 minute')";
