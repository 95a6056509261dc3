import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import { Log } from '../log.js';

const LOG_INTERVAL_MS = 10_000;

/**
 * Counts the wrong tokens that one app was offered. Anyone can send them, so the first gets a log
 * line at once, and those that follow share one line for each interval.
 */
@Injectable()
export class WrongTokens implements OnApplicationShutdown {
  readonly registry = new Registry();
  private readonly total = new Counter({
    name: 'paddle_ledger_wrong_tokens_total',
    help: 'Requests and sign-ins with a wrong token.',
    registers: [this.registry],
  });
  private unlogged?: { count: number; last_address: string };
  private pause?: NodeJS.Timeout;

  constructor(private readonly log: Log) {}

  add(address: string): void {
    this.total.inc();
    this.unlogged = { count: (this.unlogged?.count ?? 0) + 1, last_address: address };
    if (!this.pause) this.flush();
  }

  onApplicationShutdown(): void {
    this.flush();
    clearTimeout(this.pause);
  }

  private flush(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (!this.unlogged) return;
    this.log.warn(this.unlogged, 'Refused a wrong token');
    this.unlogged = undefined;
    this.pause = setTimeout(() => this.flush(), LOG_INTERVAL_MS).unref();
  }
}
