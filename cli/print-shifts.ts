import type { AccessShift } from '#domain/access';
import { count } from '#infra/numbers';
import { lossesFirst, noteOn } from '#projector/admin/shifts';
import { print, printTable } from './output.js';

const MAX_ROWS = 50;

/** Who gains and who loses, losses first. */
export function printShifts(shifts: readonly AccessShift[]): void {
  if (shifts.length === 0) return print("Nobody's access changes.");

  printTable(
    ['SUBSCRIPTION', 'CUSTOMER', 'ACCOUNT', 'ACCESS', 'GAINS', 'LOSES', 'NOTE'],
    lossesFirst(shifts)
      .slice(0, MAX_ROWS)
      .map((shift) => [
        shift.subscription_id,
        shift.customer_id,
        shift.account_id,
        shift.access,
        shift.gained_plans,
        shift.lost_plans,
        noteOn(shift),
      ]),
  );
  if (shifts.length > MAX_ROWS) {
    print(`And ${count(shifts.length - MAX_ROWS, 'more subscription')}. --json lists them all.`);
  }
}
