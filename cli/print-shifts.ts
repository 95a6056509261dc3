import type { AccessShift } from '#domain/access';
import { count, print, printTable } from './output.js';

const MAX_ROWS = 50;

/** Who gains and who loses, losses first. */
export function printShifts(shifts: readonly AccessShift[]): void {
  if (shifts.length === 0) return print("Nobody's access changes.");

  const loses = (shift: AccessShift): boolean =>
    shift.access === 'lost' || shift.lost_plans.length > 0;
  printTable(
    ['SUBSCRIPTION', 'CUSTOMER', 'ACCOUNT', 'ACCESS', 'GAINS', 'LOSES'],
    [...shifts.filter(loses), ...shifts.filter((shift) => !loses(shift))]
      .slice(0, MAX_ROWS)
      .map((shift) => [
        shift.subscription_id,
        shift.customer_id,
        shift.account_id,
        shift.access,
        shift.gained_plans,
        shift.lost_plans,
      ]),
  );
  if (shifts.length > MAX_ROWS) {
    print(`And ${count(shifts.length - MAX_ROWS, 'more subscription')}. --json lists them all.`);
  }
}
