import { EXIT } from '#infra/exit';
import { type RefoldReport, setAsideWarning } from '#projector';
import { type JsonOption, print, report } from './output.js';

/** Reports a change to the projection, and fails the command if part of it was set aside. */
export function reportRefold<T extends RefoldReport>(
  options: JsonOption,
  result: T,
  forPeople: (result: T) => void,
): void {
  report(options, result, forPeople);
  const warning = setAsideWarning(result);
  if (!warning) return;
  if (!options.json) print(warning);
  process.exitCode = EXIT.failed;
}
