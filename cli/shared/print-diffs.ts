import type { AccessDiff } from '#domain/access/access-diff';
import { sourceIdOf } from '#domain/access/source';
import { number } from '#infra/numbers';
import { effectOf, lossesFirst, noteOn, plansThatGo } from '#projector';
import { print, printTable } from './output.js';

const MAX_ROWS = 50;

/** Who gains and who loses, losses first. */
export function printDiffs(diffs: readonly AccessDiff[]): void {
  if (diffs.length === 0) return print("Nobody's access changes.");

  printTable(
    ['SOURCE', 'CUSTOMER', 'ACCOUNT', 'ACCESS', 'GAINS', 'LOSES', 'NOTE'],
    lossesFirst(diffs)
      .slice(0, MAX_ROWS)
      .map((diff) => [
        sourceIdOf(diff),
        diff.customer_id,
        diff.account_id,
        diff.access === 'same' ? effectOf(diff).toLowerCase() : diff.access,
        plansThatGo('up', diff.quantities),
        plansThatGo('down', diff.quantities),
        noteOn(diff),
      ]),
  );
  if (diffs.length > MAX_ROWS) {
    print(`And ${number(diffs.length - MAX_ROWS)} more. --json lists them all.`);
  }
}
