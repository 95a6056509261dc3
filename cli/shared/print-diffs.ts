import type { AccessDiff } from '#domain/access/access-diff';
import { sourceIdOf } from '#domain/access/source';
import { effectOf, lossesFirst, noteOn, plansThatGo } from '#projector';
import { print, printFirstRows } from './output.js';

/** Who gains and who loses, losses first. */
export function printDiffs(diffs: readonly AccessDiff[]): void {
  if (diffs.length === 0) return print("Nobody's access changes.");

  printFirstRows(
    ['SOURCE', 'CUSTOMER', 'ACCOUNT', 'ACCESS', 'GAINS', 'LOSES', 'NOTE'],
    lossesFirst(diffs).map((diff) => [
      sourceIdOf(diff),
      diff.customer_id,
      diff.account_id,
      diff.access === 'same' ? effectOf(diff).toLowerCase() : diff.access,
      plansThatGo('up', diff.quantities),
      plansThatGo('down', diff.quantities),
      noteOn(diff),
    ]),
  );
}
