import Table from 'cli-table3';
import { stringify } from 'lossless-json';
import { printable } from '#infra/app/run-main';
import { number } from '#infra/numbers';

export interface JsonOption {
  json?: boolean;
}

export type Cell = string | number | boolean | null | undefined | readonly string[];

export function print(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

/** Prints on standard error, where it stays out of a result that is piped on. */
export function remark(...lines: string[]): void {
  for (const line of lines) console.error(printable(line));
}

/** Prints a result as JSON with every digit if that was asked for, or else for people. */
export function report<T>({ json }: JsonOption, result: T, forPeople: (result: T) => void): void {
  if (json) console.log(stringify(result, null, 2));
  else forPeople(result);
}

const BORDERLESS = Object.fromEntries(
  ['top', 'bottom', 'left', 'right', 'mid']
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .map((part) => [part, '']),
);

export function printTable(head: string[], rows: readonly (readonly Cell[])[]): void {
  const table = new Table({
    head,
    chars: { ...BORDERLESS, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0, compact: true },
  });
  table.push(...rows.map((row) => row.map((cell) => printable(textOf(cell)))));
  console.log(table.toString().replace(/ +$/gm, ''));
}

const MAX_ROWS = 50;

/** The start of a table that may be long, and nothing for an empty one. */
export function printFirstRows(head: string[], rows: readonly (readonly Cell[])[]): void {
  if (rows.length > 0) printTable(head, rows.slice(0, MAX_ROWS));
  if (rows.length > MAX_ROWS)
    print(`And ${number(rows.length - MAX_ROWS)} more. --json lists them all.`);
}

function textOf(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return (Array.isArray(cell) ? cell.join(', ') : String(cell ?? '')) || '-';
}
