import Papa from 'papaparse';

/**
 * What a spreadsheet would run or rewrite: a formula, a long or padded number, a date or a truth
 * value. That is whatever starts with no letter, but for a short whole number, and a few words.
 */
const NOT_PLAIN_TEXT =
  /^(?![1-9]\d{0,10}$)\P{L}|^(?:true|false)\s*$|^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d[\d ,./-]*$/iu;

/** Excel takes a file for UTF-8 only if it starts with this. */
export const CSV_START = Papa.BYTE_ORDER_MARK;

/** Lines of CSV. A cell that would not stay text gets an apostrophe in front. */
export function csvLines(rows: (string | null | undefined)[][]): string {
  return `${Papa.unparse(rows, { quotes: true, escapeFormulae: NOT_PLAIN_TEXT })}\r\n`;
}
