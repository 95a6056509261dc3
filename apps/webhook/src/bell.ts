import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '#infra/database/database';

const REST_MS = 10;

/** Wakes the projectors after a commit. They poll too, so a ring that fails is not repeated. */
@Injectable()
export class Bell {
  private isWanted = false;
  private isRinging = false;

  constructor(private readonly database: Database) {}

  ring(): void {
    this.isWanted = true;
    if (!this.isRinging) void this.keepRinging();
  }

  private async keepRinging(): Promise<void> {
    this.isRinging = true;
    while (this.isWanted) {
      this.isWanted = false;
      await this.database.query('NOTIFY paddle_queue').catch(() => undefined);
      await delay(REST_MS);
    }
    this.isRinging = false;
  }
}
