import { Controller, Get, Res, UseGuards } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { SiteGuard } from './bearer.guard.js';
import { Guest } from './guest.js';
import { WrongTokens } from './wrong-tokens.js';

/** An app's own metrics. Each app provides an implementation. */
export abstract class Metrics {
  abstract collect(): Registry | Promise<Registry>;
}

/** Memory, CPU and the event loop. One process may run both apps, and is watched only once. */
const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

@Controller()
@UseGuards(SiteGuard)
export class MetricsController {
  constructor(
    private readonly metrics: Metrics,
    private readonly wrongTokens: WrongTokens,
    private readonly guest: Guest,
  ) {}

  @Get('metrics')
  async scrape(@Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const registry = Registry.merge([
      await this.metrics.collect(),
      ...(this.guest.app ? [await this.guest.app.get(Metrics).collect()] : []),
      this.wrongTokens.registry,
      ofProcess,
    ]);
    reply.type(registry.contentType);
    return registry.metrics();
  }
}
