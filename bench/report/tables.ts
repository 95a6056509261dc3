type Cell = string | number;

/** A target and how it came out, as a row of the table. */
export type Verdict = [measure: string, target: string, measured: string, result: string];

/** Three significant digits, or a whole number. */
export function figure(value: number): string {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en', digits);
}

export function printTable(head: readonly string[], rows: readonly (readonly Cell[])[]): void {
  if (rows.length === 0) return;
  const lines = [head, head.map(() => '---'), ...rows].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | '),
  );
  console.log(`${lines.map((line) => `| ${line} |`).join('\n')}\n`);
}

export function printVerdicts(verdicts: readonly Verdict[]): void {
  printTable(['Measure', 'Target', 'Measured', 'Result'], verdicts);
}

export function atLeast(measure: string, target: number, measured: number, unit = 'x'): Verdict {
  return verdict(measure, `at least ${target}${unit}`, figure(measured) + unit, measured >= target);
}

export function atMost(measure: string, target: number, measured: number, unit = 'x'): Verdict {
  return verdict(measure, `at most ${target}${unit}`, figure(measured) + unit, measured <= target);
}

export function verdict(
  measure: string,
  target: string,
  measured: string,
  isMet: boolean,
): Verdict {
  return [measure, target, measured, isMet ? 'met' : '**missed**'];
}

/** Progress goes to standard error, which leaves standard output as a Markdown document. */
export function progress(text: string): void {
  console.error(`[${process.uptime().toFixed(0).padStart(4)} s] ${text}`);
}
