import { type Command } from 'commander';
import { lossOf } from '#domain/access/fingerprint';
import { type AccessReport, type ConsentInput, type Losses, LossRefused } from '#projector';
import { type JsonOption, print, report } from './output.js';
import { printDiffs } from './print-diffs.js';
import { reportRefold } from './report-refold.js';

export interface ConsentOptions extends JsonOption {
  dryRun?: boolean;
  fingerprint?: string;
}

/** Gives a command that can take access away its dry run, and the consent to one. */
export function withConsentOptions(
  command: Command,
  dryRun = 'only say what would change',
): Command {
  return command
    .option('--dry-run', dryRun)
    .option(
      '--fingerprint <value>',
      'only if the losses are still those of the dry run that gave this',
    )
    .option('--json', 'print JSON');
}

export function consentOf({ dryRun, fingerprint }: ConsentOptions): ConsentInput {
  return { dry_run: dryRun, fingerprint };
}

/** Reports a change or its dry run. If it is refused for someone's sake, that shows whose. */
export async function reportChange<Result extends AccessReport>(
  options: ConsentOptions,
  change: Promise<Result>,
  forPeople: (result: Result) => void,
): Promise<Result> {
  try {
    const result = await change;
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
