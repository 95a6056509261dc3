import { lossOf } from '#domain/access/fingerprint';
import {
  type AccessReport,
  type Caller,
  type ConsentInput,
  type Losses,
  LossRefused,
  type Operation,
} from '#projector';
import { run } from './context.js';
import { type JsonOption, print, report } from './output.js';
import { printDiffs } from './print-diffs.js';
import { reportRefold } from './report-refold.js';

export interface DryRunOptions extends JsonOption {
  dryRun?: boolean;
}

export interface ConsentOptions extends DryRunOptions {
  fingerprint?: string;
}

export function consentOf({ dryRun, fingerprint }: ConsentOptions): ConsentInput {
  return { dry_run: dryRun, fingerprint };
}

/** Runs and reports a change or its dry run. If it is refused for someone's sake, that shows whose. */
export async function runChange<Result extends AccessReport>(
  options: ConsentOptions,
  make: (caller: Caller) => Operation<Result>,
  forPeople: (result: Result) => void,
): Promise<Result> {
  try {
    const result = await run(make);
    reportRefold(options, result, () => {
      forPeople(result);
      if (result.dry_run) printFingerprint(result);
    });
    return result;
  } catch (error) {
    if (!(error instanceof LossRefused)) throw error;
    report(options, error.losses, (losses) => {
      printDiffs(losses.shifts);
      printFingerprint(losses);
    });
    throw error;
  }
}

function printFingerprint({ shifts, fingerprint }: Losses): void {
  if (shifts.some(lossOf))
    print(`To allow these losses and no others, add --fingerprint ${fingerprint}`);
}
