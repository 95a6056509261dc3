import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { messageOf } from '../errors.js';
import { Log } from '../log.js';

@Injectable()
export class Readiness {
  private probe?: Promise<string | null>;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Why the app cannot work now, or null. Callers share one probe: anyone may ask, and often. */
  obstacle(): Promise<string | null> {
    return (this.probe ??= this.askDatabase().finally(() => (this.probe = undefined)));
  }

  private async askDatabase(): Promise<string | null> {
    try {
      const writable = await this.database.withConnection(
        (sql) => sql.query("SELECT WHERE current_setting('transaction_read_only') = 'off'"),
        { timeoutMs: 2000 },
      );
      return writable.length > 0 ? null : 'The database is read-only.';
    } catch (error) {
      this.log.debug({ reason: messageOf(error) }, 'Not ready');
      return 'The database is unavailable.';
    }
  }
}
