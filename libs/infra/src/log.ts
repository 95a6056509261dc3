import { type LogFn, pino } from 'pino';

/** One JSON object per line. A class, so that it can be injected. */
export abstract class Log {
  abstract debug: LogFn;
  abstract info: LogFn;
  abstract warn: LogFn;
  abstract error: LogFn;
}

/** Commands log to standard error, which leaves standard output to their result. */
export function createLog(app: 'webhook' | 'projector' | 'cli', level: string): Log {
  return pino(
    {
      level,
      base: { app, pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    app === 'cli' ? process.stderr : process.stdout,
  );
}
