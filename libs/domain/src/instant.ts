/**
 * A moment in UTC with exactly six fractional digits, such as `2026-03-01T09:30:00.120000Z`.
 * Unlike a `Date` it keeps the microsecond, and unlike Paddle's own spellings it sorts as text.
 */
export type Instant = string;

const RFC_3339 =
  /^(\d{4})-(\d\d)-(\d\d)[Tt ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d+))?(?:[Zz]|([+-]\d\d)(?::(\d\d))?)$/;
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Reads an RFC 3339 timestamp, or PostgreSQL's spelling of one. Anything else gives null. */
export function parseInstant(text: unknown): Instant | null {
  if (typeof text !== 'string') return null;
  const match = RFC_3339.exec(text);
  if (!match) return null;
  const [, year, month, day, time, fraction = '', offsetHours, offsetMinutes = '00'] = match;
  if (!isCalendarDay(Number(year), Number(month), Number(day))) return null;

  const local = `${year}-${month}-${day}T${time}`;
  const isUtc = offsetHours === undefined || (offsetHours === '+00' && offsetMinutes === '00');
  const utc = isUtc ? local : toUtc(`${local}${offsetHours}:${offsetMinutes}`);
  return utc && `${utc}.${fraction.padEnd(6, '0').slice(0, 6)}Z`;
}

export function instantOf(date: Date): Instant {
  return date.toISOString().replace('Z', '000Z');
}

function isCalendarDay(year: number, month: number, day: number): boolean {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = month === 2 && !isLeap ? 28 : (DAYS_IN_MONTH[month - 1] ?? 0);
  return year >= 1 && day >= 1 && day <= length;
}

function toUtc(timestamp: string): string | null {
  const date = new Date(timestamp);
  const year = date.getUTCFullYear();
  return year >= 1 && year <= 9999 ? date.toISOString().slice(0, 19) : null;
}
