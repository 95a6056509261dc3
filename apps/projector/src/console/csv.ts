import Papa from 'papaparse';

/**
 * Text that a spreadsheet would run as a formula, or rewrite as a number, a date or a truth value.
 * That is anything that does not start with a letter (except a short whole number), "true" and
 * "false", and a month followed by digits.
 */
const NOT_PLAIN_TEXT =
  /^(?![1-9]\d{0,10}$)\P{L}|^(?:true|false)\s*$|^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d[\d ,./-]*$/iu;

/** Excel takes a file for UTF-8 only if it starts with this. */
export const CSV_START = Papa.BYTE_ORDER_MARK;

/** Lines of CSV. A cell that would not stay text gets an apostrophe in front. */
export function csvLines(rows: (string | null | undefined)[][]): string {
  return `${Papa.unparse(rows, { quotes: true, escapeFormulae: NOT_PLAIN_TEXT })}\r\n`;
}
