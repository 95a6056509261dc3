export const number = (value: number): string => value.toLocaleString('en');

/** "1 event", "1,200 events". */
export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}
