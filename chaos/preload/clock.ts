// Preloaded into an app, this sets its wall clock off by the milliseconds that CLOCK_FILE holds.
import { readFileSync } from 'node:fs';

const REREAD_MS = 20;
const realNow = Date.now;
let [offsetMs, readAt] = [0, -Infinity];

Date.now = (): number => {
  if (performance.now() - readAt > REREAD_MS) {
    readAt = performance.now();
    offsetMs = Number(readFileSync(process.env.CLOCK_FILE!, 'utf8'));
  }
  return realNow() + offsetMs;
};

globalThis.Date = new Proxy(Date, {
  construct: (date, values, subclass) =>
    Reflect.construct(date, values.length > 0 ? values : [Date.now()], subclass) as Date,
});
