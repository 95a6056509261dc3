import { expect, it } from '@jest/globals';
import pg from 'pg';
import { classify, isOutage } from './faults.js';

it.each([
  ['XX000', 'could not extend file "base/5/16400": Disk quota exceeded', 'mdextend', true],
  ['XX000', 'could not write to log file 000000010000000000000001: File too large', '', true],
  ['XX000', 'cache lookup failed for type 0', '', false],
  ['XX000', 'Disk quota exceeded', 'exec_stmt_raise', false],
  ['22P02', 'invalid input syntax for type integer: "File too large"', '', false],
])('%s, "%s", from "%s" is an outage: %s', (code, message, routine, expected) => {
  const error = Object.assign(new pg.DatabaseError(message, 0, 'error'), { code, routine });
  expect(isOutage(classify(error))).toBe(expected);
});

it('finds the lack of room in the detail too', () => {
  const error = new pg.DatabaseError('could not access status of transaction 9', 0, 'error');
  Object.assign(error, { code: 'XX000', detail: 'Could not write to file: Disk quota exceeded.' });
  expect(isOutage(classify(error))).toBe(true);
});
