import { Injectable } from '@nestjs/common';
import { Counter, Histogram, Registry } from 'prom-client';
import { type DeliveryOutcome, isRefusal, REFUSALS } from '#domain/log/delivery';
import type { Metrics } from '#infra/app/metrics.controller';

/** This process's deliveries. They are kept in memory, so an outage of the database shows here. */
@Injectable()
export class DeliveryMetrics implements Metrics {
  private readonly registry = new Registry();
  private readonly deliveries = new Counter({
    name: 'paddle_ledger_deliveries_total',
    help: 'Requests to the webhook: accepted, duplicate, or the reason for a refusal.',
    labelNames: ['outcome'],
    registers: [this.registry],
  });
  private readonly acknowledgements = new Histogram({
    name: 'paddle_ledger_acknowledgement_seconds',
    help: 'From the end of a request to its 200.',
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4],
    registers: [this.registry],
  });

  constructor() {
    // Prometheus sees no increase in a series that first appears at 1.
    for (const outcome of ['accepted', 'duplicate', ...Object.keys(REFUSALS)]) {
      this.deliveries.inc({ outcome }, 0);
    }
  }

  add(outcome: DeliveryOutcome, elapsedMs: number): void {
    this.deliveries.inc({ outcome });
    if (!isRefusal(outcome)) this.acknowledgements.observe(elapsedMs / 1000);
  }

  collect(): Registry {
    return this.registry;
  }
}
